// Protecting a function is no way round the need to see the time limit.
// expect: Take a ballast::Context&
#include <ballast/ballast.hpp>

#ifdef MISUSE
int fetch(int order);
#else
int fetch(ballast::Context& context, int order);
#endif

auto quote(const ballast::Pipeline& payments) { return ballast::protect(payments, fetch)(7); }
