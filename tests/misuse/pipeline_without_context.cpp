// Work that takes no context cannot honour a time limit.
// expect: Take a ballast::Context&
#include <ballast/ballast.hpp>

auto price(const ballast::Pipeline& prices) {
#ifdef MISUSE
  return prices.call({.idempotent = true}, [] { return 1; });
#else
  return prices.call({.idempotent = true}, [](ballast::Context&) { return 1; });
#endif
}
