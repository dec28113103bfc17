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

class [[nodiscard]] Permit {
 public:
  /// Holds nothing, like a refused permit.
  Permit() noexcept = default;
  Permit(Permit&& other) noexcept
      : breaker_{std::exchange(other.breaker_, nullptr)},
        ticket_{other.ticket_},
        retry_after_{other.retry_after_} {}
  Permit& operator=(Permit&& other) noexcept {
    if (this != &other) {
      record(Outcome::ignored);
      breaker_ = std::exchange(other.breaker_, nullptr);
      ticket_ = other.ticket_;
      retry_after_ = other.retry_after_;
    }
    return *this;
  }
  ~Permit() { record(Outcome::ignored); }

  /// False if refused, or once recorded.
  explicit operator bool() const& noexcept { return breaker_ != nullptr; }
  explicit operator bool() const&& = delete;  // keep the permit: if (auto permit = breaker.try_acquire())

  /// Only the first outcome counts, and none on a refused permit.
  void record(Outcome outcome) noexcept {
    if (breaker_ != nullptr) std::exchange(breaker_, nullptr)->settle(ticket_, outcome);
  }

  /// For a refused permit, when to try again. Empty while the breaker is forced open.
  [[nodiscard]] std::optional<std::chrono::nanoseconds> retry_after() const noexcept { return retry_after_; }

 private:
  friend class Attempt;
  friend class CircuitBreaker;

  explicit Permit(detail::BreakerLane& breaker) noexcept { acquire(breaker, {}); }

  bool acquire(detail::BreakerLane& breaker, detail::Nanos timeout) noexcept {
    if (breaker.admit(ticket_, retry_after_, timeout)) breaker_ = &breaker;
    return breaker_ != nullptr;
  }

  detail::BreakerLane* breaker_ = nullptr;
  detail::Ticket ticket_;
  std::optional<std::chrono::nanoseconds> retry_after_;
};

}  // namespace ballast
