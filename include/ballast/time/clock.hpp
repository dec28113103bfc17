// The time that a policy reads: the system's steady clock, or a `ManualClock` in tests.
//
//   ballast::Clock clock;  // the system's
//   ballast::TimePoint start = clock.now();
//
// A clock is a cheap handle, safe to share between threads. It keeps a manual clock's time alive.
#pragma once

#include <chrono>
#include <ctime>
#include <memory>

#include "ballast/time/duration.hpp"

namespace ballast {

namespace detail {
class ManualTime;

/// How far `coarse_now()` may be behind `steady_clock`: five ticks of the kernel's usual timer.
inline constexpr Nanos coarse_lag = std::chrono::milliseconds{20};

/// From this length up, one 4 ms tick of the coarse clock is under 1%.
inline constexpr Nanos coarse_enough = std::chrono::milliseconds{500};

/// A cheaper `steady_clock::now()` that is never ahead of it. Exact where the platform has none.
[[gnu::always_inline]] inline TimePoint coarse_now() noexcept {
#ifdef __linux__
  // steady_clock is CLOCK_MONOTONIC here, and this is its value at the kernel's last tick.
  timespec time;  // NOLINT(*-member-init)
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return TimePoint{std::chrono::seconds{time.tv_sec} + Nanos{time.tv_nsec}};
#else
  return std::chrono::steady_clock::now();
#endif
}

TimePoint manual_now(const ManualTime& time) noexcept;
}  // namespace detail

class Clock {
 public:
  /// The system's steady clock.
  Clock() noexcept = default;

  [[nodiscard]] TimePoint now() const noexcept {
    return manual_ ? detail::manual_now(*manual_) : std::chrono::steady_clock::now();
  }

  /// `now() >= time`, several times cheaper while `time` is still far off. Never true early.
  [[nodiscard]] bool reached(TimePoint time) const noexcept { return reached(time, estimate()); }

  [[nodiscard]] bool is_manual() const noexcept { return manual_ != nullptr; }

  friend bool operator==(const Clock&, const Clock&) noexcept = default;

  // The rest serves the library's own policies and drivers.

  /// A cheap reading, behind `now()` by at most `detail::coarse_lag`.
  [[nodiscard, gnu::always_inline]] TimePoint estimate() const noexcept {
    return manual_ ? detail::manual_now(*manual_) : detail::coarse_now();
  }
  [[nodiscard, gnu::always_inline]] bool reached(TimePoint time, TimePoint estimate) const noexcept {
    return time - estimate <= detail::coarse_lag && now() >= time;
  }
  [[nodiscard]] detail::ManualTime* manual() const noexcept { return manual_.get(); }

 protected:
  explicit Clock(std::shared_ptr<detail::ManualTime> manual) noexcept : manual_{std::move(manual)} {}

 private:
  std::shared_ptr<detail::ManualTime> manual_;
};

}  // namespace ballast
