#include "ballast/bulkhead/bulkhead.hpp"

#include "bulkhead/bulkhead_core.hpp"
#include "options/checked.hpp"

namespace ballast {

void detail::check(const BulkheadOptions& options, Faults& faults) {
  faults.at_least("max_concurrent", options.max_concurrent, 1);
  faults.at_least("max_queued", options.max_queued, 0);
  if (!options.max_wait) return;
  if (options.max_queued > 0) {
    faults.positive("max_wait", *options.max_wait);
  } else {
    faults.require(*options.max_wait == Duration{}, "max_wait", *options.max_wait,
                   "left out unless max_queued is above 0, since nothing can wait");
  }
}

Bulkhead::Bulkhead(const BulkheadOptions& options, const Clock& clock)
    : Policy{detail::PolicyState::make<detail::BulkheadCore>(detail::checked("bulkhead", options), clock)} {}

Slot Bulkhead::try_acquire() const noexcept {
  detail::BulkheadLane& lane = *detail::Access::state(*this).stages().bulkhead;
  Slot slot;
  if (!slot.acquire(lane)) core_of(lane).refuse();
  return slot;
}

BulkheadSnapshot Bulkhead::snapshot() const noexcept {
  return core_of(*detail::Access::state(*this).stages().bulkhead).snapshot();
}

}  // namespace ballast
