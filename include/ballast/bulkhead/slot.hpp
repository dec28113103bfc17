// One of a bulkhead's places, for code that cannot be wrapped in `call`.
//
//   if (ballast::Slot slot = bulkhead.try_acquire()) query();
//
// Move-only; the place is given back when the slot goes, on any thread. It may outlive its bulkhead.
#pragma once

#include <utility>

#include "ballast/bulkhead/fast_lane.hpp"

namespace ballast {

namespace detail {
class BulkheadCore;
class HealthyCall;
}  // namespace detail

class [[nodiscard]] Slot {
 public:
  /// Holds nothing, like a refused slot.
  Slot() noexcept = default;
  Slot(Slot&& other) noexcept : bulkhead_{std::exchange(other.bulkhead_, nullptr)}, seat_{other.seat_} {}
  Slot& operator=(Slot&& other) noexcept {
    if (this != &other) {
      release();
      bulkhead_ = std::exchange(other.bulkhead_, nullptr);
      seat_ = other.seat_;
    }
    return *this;
  }
  [[gnu::always_inline]] ~Slot() { release(); }

  /// False if refused, or once released.
  explicit operator bool() const& noexcept { return bulkhead_ != nullptr; }
  explicit operator bool() const&& = delete;  // keep the slot: if (auto slot = bulkhead.try_acquire())

  [[gnu::always_inline]] void release() noexcept {
    if (bulkhead_ != nullptr) std::exchange(bulkhead_, nullptr)->give_back(seat_);
  }

 private:
  friend class Attempt;
  friend class Bulkhead;
  friend class detail::BulkheadCore;
  friend class detail::HealthyCall;

  [[gnu::always_inline]] bool acquire(detail::BulkheadLane& bulkhead) noexcept {
    if (!bulkhead.try_take()) return false;
    hold(bulkhead);
    return true;
  }
  [[gnu::always_inline]] void hold(detail::BulkheadLane& bulkhead) noexcept {
    bulkhead_ = &bulkhead;
    seat_ = bulkhead.hand_out();
  }

  detail::BulkheadLane* bulkhead_ = nullptr;
  detail::Tally::Seat seat_;
};

}  // namespace ballast
