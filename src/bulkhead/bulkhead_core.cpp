#include "bulkhead/bulkhead_core.hpp"

namespace ballast::detail {

BulkheadCore::BulkheadCore(const BulkheadOptions& options, const Clock& clock)
    : BulkheadLane{options.name, clock},
      max_queued_{options.max_queued},
      max_wait_{options.max_wait.value_or(std::chrono::seconds{1}).get()} {
  stages_.bulkhead = this;
  limit_ = static_cast<std::uint32_t>(options.max_concurrent);
}

void BulkheadLane::pass_on() noexcept {
  BulkheadCore& core = core_of(*this);
  const std::lock_guard lock{core.mutex_};
  core.serve_queue();
}

bool BulkheadCore::enqueue(Waiter& waiter) noexcept {
  if (max_queued_ == 0) return false;
  const std::lock_guard lock{mutex_};
  serve_queue();  // a release may be on its way to the lock
  if (queued_ == max_queued_) return false;

  waiter.before = last_;
  (last_ != nullptr ? last_->after : first_) = &waiter;
  last_ = &waiter;
  ++queued_;
  word_.fetch_or(has_queue);
  serve_queue();  // a release before the flag was set has not come to the lock
  return true;
}

Slot BulkheadCore::claim(Waiter& waiter) noexcept {
  const std::lock_guard lock{mutex_};
  return waiter.granted ? granted_slot() : Slot{};
}

Slot BulkheadCore::dequeue(Waiter& waiter) noexcept {
  const std::lock_guard lock{mutex_};
  if (waiter.granted) return granted_slot();
  unlink(waiter);
  return {};
}

BulkheadSnapshot BulkheadCore::snapshot() noexcept {
  const std::lock_guard lock{mutex_};
  return {.max_concurrent = static_cast<int>(limit_),
          .in_use = static_cast<int>(word_.load() & ~has_queue),
          .queued = queued_,
          .admitted = tally_.sum(admitted),
          .refused = tally_.sum(refused)};
}

Slot BulkheadCore::granted_slot() noexcept {
  Slot slot;
  slot.hold(*this);
  return slot;
}

void BulkheadCore::serve_queue() noexcept {
  while (first_ != nullptr && (word_.load() & ~has_queue) < limit_) {
    Waiter& waiter = *first_;
    word_.fetch_add(1);
    unlink(waiter);
    waiter.granted = true;
    waiter.waker->wake();
  }
}

void BulkheadCore::unlink(Waiter& waiter) noexcept {
  (waiter.before != nullptr ? waiter.before->after : first_) = waiter.after;
  (waiter.after != nullptr ? waiter.after->before : last_) = waiter.before;
  if (--queued_ == 0) word_.fetch_and(~has_queue);
}

}  // namespace ballast::detail
