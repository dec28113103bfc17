// A breaker's leave to make one call, for code that cannot be wrapped in `call`.
//
//   if (ballast::Permit permit = breaker.try_acquire()) {
//     permit.record(send() ? ballast::Outcome::success : ballast::Outcome::failure);
//   }
//
// Move-only, and used by one thread at a time, though not necessarily the one that acquired it. A permit that
// is dropped counts as ignored and gives its probe slot back. It may outlive its breaker.
#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include "ballast/breaker/fast_lane.hpp"

namespace ballast {

namespace detail {
class HealthyCall;
}

class [[nodiscard]] Permit {
 public:
  /// Holds nothing, like a refused permit.
  Permit() noexcept = default;
  Permit(Permit&& other) noexcept : breaker_{std::exchange(other.breaker_, nullptr)}, held_{other.held_} {}
  Permit& operator=(Permit&& other) noexcept {
    if (this != &other) {
      record(Outcome::ignored);
      breaker_ = std::exchange(other.breaker_, nullptr);
      held_ = other.held_;
    }
    return *this;
  }
  [[gnu::always_inline]] ~Permit() { record(Outcome::ignored); }

  /// False if refused, or once recorded.
  explicit operator bool() const& noexcept { return breaker_ != nullptr; }
  explicit operator bool() const&& = delete;  // keep the permit: if (auto permit = breaker.try_acquire())

  /// Only the first outcome counts, and none on a refused permit.
  [[gnu::always_inline]] void record(Outcome outcome) noexcept {
    if (breaker_ == nullptr) return;
    std::exchange(breaker_, nullptr)->settle(held_.ticket, held_.started, held_.seat, outcome);
  }

  /// For a refused permit, when to try again. Empty while the breaker is open with no end.
  [[nodiscard]] std::optional<std::chrono::nanoseconds> retry_after() const noexcept {
    return detail::if_finite(held_.ticket.advice());
  }

 private:
  friend class Attempt;
  friend class CircuitBreaker;
  friend class detail::HealthyCall;
  using Lane = detail::BreakerLane;

  [[gnu::always_inline]] explicit Permit(Lane& breaker) noexcept { acquire(breaker, {}); }

  [[gnu::always_inline]] bool acquire(Lane& breaker, detail::Nanos timeout) noexcept {
    if (acquire_if_calm(breaker)) [[likely]]
      return true;
    held_.ticket = breaker.admit_carefully(timeout);
    if (held_.ticket.refused()) return false;
    hold(breaker);
    return true;
  }
  [[gnu::always_inline]] bool acquire_if_calm(Lane& breaker) noexcept {
    const std::uint64_t word = breaker.word_.load(std::memory_order_relaxed);
    if ((word & Lane::careful) != 0) return false;
    held_.ticket = detail::Ticket{word};
    hold(breaker);
    return true;
  }
  [[gnu::always_inline]] void hold(Lane& breaker) noexcept {
    breaker_ = &breaker;
    held_.seat = breaker.enter();
    restart_timing();
  }
  [[gnu::always_inline]] void restart_timing() noexcept { held_.started = breaker_->start_timing(); }

  struct Held {
    detail::Ticket ticket;
    TimePoint started;
    detail::Tally::Seat seat;
  };

  Lane* breaker_ = nullptr;
  Held held_;
};

}  // namespace ballast
