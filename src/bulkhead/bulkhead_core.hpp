// A counting semaphore with a fair queue. While nobody waits, a slot costs one atomic write each way.
//
// `word_` holds the slots in use and a flag that is set while the queue has anyone in it. The flag turns away
// newcomers and sends releases to the lock, where freed slots go to the head of the queue.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "ballast/bulkhead/bulkhead.hpp"
#include "options/faults.hpp"

namespace ballast::detail {

void check(const BulkheadOptions& options, Faults& faults);

class BulkheadCore final : public PolicyState {
 public:
  BulkheadCore(const BulkheadOptions& options, const Clock& clock);

  /// Never overtakes the queue. Counts no refusal.
  Slot try_take() noexcept {
    std::uint32_t word = word_.load(std::memory_order_relaxed);
    while (word < limit_) {  // the flag is above any limit
      if (word_.compare_exchange_weak(word, word + 1, std::memory_order_acquire, std::memory_order_relaxed)) {
        return hand_out();
      }
    }
    return {};
  }
  void give_back(Tally::Seat seat) noexcept {
    if ((word_.fetch_sub(1, std::memory_order_release) & has_queue) != 0) [[unlikely]] pass_on();
    leave(seat);
  }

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
  enum Counter : std::size_t { admitted = first_free, refused };
  static constexpr std::uint32_t has_queue = 1U << 31;

  Slot hand_out() noexcept {
    const Tally::Seat seat = enter();
    tally_.add(seat, admitted);
    return Slot{*this, seat};
  }
  void pass_on() noexcept;
  void serve_queue() noexcept;
  void unlink(Waiter& waiter) noexcept;

  std::uint32_t limit_;
  int max_queued_;
  Nanos max_wait_;

  alignas(64) std::atomic<std::uint32_t> word_{0};
  int queued_ = 0;
  std::mutex mutex_;
  Waiter* first_ = nullptr;
  Waiter* last_ = nullptr;
};

}  // namespace ballast::detail
