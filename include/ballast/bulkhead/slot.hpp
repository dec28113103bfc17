// One of a bulkhead's places, for code that cannot be wrapped in `call`.
//
//   if (ballast::Slot slot = bulkhead.try_acquire()) query();
//
// Move-only; the place is given back when the slot goes, on any thread. It may outlive its bulkhead.
#pragma once

#include <utility>

#include "ballast/state/tally.hpp"

namespace ballast {

namespace detail {
class BulkheadCore;
}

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
  ~Slot() { release(); }

  /// False if refused, or once released.
  explicit operator bool() const& noexcept { return bulkhead_ != nullptr; }
  explicit operator bool() const&& = delete;  // keep the slot: if (auto slot = bulkhead.try_acquire())

  void release() noexcept {
    if (bulkhead_ != nullptr) give_back();
  }

 private:
  friend class detail::BulkheadCore;

  Slot(detail::BulkheadCore& bulkhead, detail::Tally::Seat seat) noexcept : bulkhead_{&bulkhead}, seat_{seat} {}
  void give_back() noexcept;

  detail::BulkheadCore* bulkhead_ = nullptr;
  detail::Tally::Seat seat_;
};

}  // namespace ballast
