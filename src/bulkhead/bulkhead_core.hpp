// A bulkhead's fair queue, behind its fast lane.
#pragma once

#include <mutex>

#include "ballast/bulkhead/bulkhead.hpp"
#include "options/faults.hpp"

namespace ballast::detail {

void check(const BulkheadOptions& options, Faults& faults);

class BulkheadCore final : public BulkheadLane {
 public:
  BulkheadCore(const BulkheadOptions& options, const Clock& clock);

  /// False if the queue is full. The waiter may be granted a slot at once.
  [[nodiscard]] bool enqueue(Waiter& waiter) noexcept;
  /// The waiter's slot, if it has been granted one.
  Slot claim(Waiter& waiter) noexcept;
  /// As `claim`, but the waiter is out of the queue either way.
  Slot dequeue(Waiter& waiter) noexcept;

  void refuse() noexcept {
    tally_.add(refused);
    announce_refusal(ErrorKind::bulkhead_full);
  }

  [[nodiscard]] Nanos max_wait() const noexcept { return max_wait_; }
  [[nodiscard]] BulkheadSnapshot snapshot() noexcept;

 private:
  friend class BulkheadLane;

  Slot granted_slot() noexcept;
  void serve_queue() noexcept;
  void unlink(Waiter& waiter) noexcept;

  int max_queued_;
  Nanos max_wait_;
  int queued_ = 0;
  std::mutex mutex_;
  Waiter* first_ = nullptr;
  Waiter* last_ = nullptr;
};

inline BulkheadCore& core_of(BulkheadLane& lane) noexcept { return static_cast<BulkheadCore&>(lane); }

}  // namespace ballast::detail
