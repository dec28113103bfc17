// A slot that is only tested limits nothing.
// expect: deleted
// expect: operator bool
#include <ballast/ballast.hpp>

void query();

void guarded_query(const ballast::Bulkhead& bulkhead) {
#ifdef MISUSE
  if (bulkhead.try_acquire()) query();
#else
  if (const ballast::Slot slot = bulkhead.try_acquire()) query();
#endif
}
