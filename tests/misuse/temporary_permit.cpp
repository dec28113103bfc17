// A permit that is only tested is gone before the work starts.
// expect: deleted
// expect: operator bool
#include <ballast/ballast.hpp>

void send(const ballast::CircuitBreaker& breaker) {
#ifdef MISUSE
  if (breaker.try_acquire()) return;
#else
  if (ballast::Permit permit = breaker.try_acquire()) permit.record(ballast::Outcome::success);
#endif
}
