// Work that cannot be interrupted has to go to a pool.
// expect: use call_on(pool, work)
#include <ballast/ballast.hpp>

int legacy_lookup();

auto look_up(const ballast::Timeout& timeout, [[maybe_unused]] const ballast::ThreadPool& pool) {
#ifdef MISUSE
  return timeout.call(legacy_lookup);
#else
  return timeout.call_on(pool, legacy_lookup);
#endif
}
