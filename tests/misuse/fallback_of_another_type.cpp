// A fallback stands in for the value of the work.
// expect: A fallback must return the same type of value as the work
#include <ballast/ballast.hpp>

#ifdef MISUSE
const char* cached_price();
#else
int cached_price();
#endif

auto price(const ballast::CircuitBreaker& breaker) {
  return breaker.call([] { return 1; }, ballast::Fallback{cached_price});
}
