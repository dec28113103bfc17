// False may be an answer or a failure.
// expect: return ballast::Result<T> if every value is a success
#include <ballast/ballast.hpp>

#ifdef MISUSE
bool in_stock();
#else
ballast::Result<bool> in_stock();
#endif

auto ask(const ballast::Retry& retry) { return retry.call(in_stock); }
