// A token bucket in one atomic word.
//
// Time is measured in units of refill: a token is a power of two of them, chosen so that there are one or two
// in a nanosecond. `full_at_` is the time, in those units, at which the bucket will be full again. Taking a
// token moves it on by exactly one token, so no rounding builds up at any rate.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>

#include "ballast/rate/rate_limiter.hpp"
#include "options/faults.hpp"

namespace ballast::detail {

void check(const RateLimiterOptions& options, Faults& faults);

class LimiterCore final : public PolicyState {
 public:
  /// A token that is due after `wait`, or a refusal that says how long it would have been.
  struct Booking {
    bool granted = false;
    Nanos wait{};
    TimePoint due{};
    std::uint64_t reservation = 0;
  };

  LimiterCore(const RateLimiterOptions& options, const Clock& clock);

  /// Takes a token that is there now. Counts no refusal.
  bool try_take() noexcept {
    const std::uint64_t level = recent_level();
    std::uint64_t full_at = full_at_.load(std::memory_order_relaxed);
    while (full_at <= level + headroom_) {
      if (full_at_.compare_exchange_weak(full_at, std::max(full_at, level) + token_,
                                         std::memory_order_relaxed)) {
        tally_.add(admitted);
        return true;
      }
    }
    return false;
  }

  /// Books the next token if it is due within `longest_wait` and before `deadline`.
  Booking book(Nanos longest_wait, TimePoint deadline) noexcept;
  /// A booked token has been waited for.
  void use_booking() noexcept;
  /// Only the latest booking can be returned, since the times of those behind it are fixed.
  void cancel_booking(std::uint64_t reservation) noexcept;

  [[nodiscard]] Nanos max_wait() const noexcept { return max_wait_; }
  [[nodiscard]] RateLimiterSnapshot snapshot() const noexcept;

 private:
  enum Counter : std::size_t { admitted = first_free, delayed, refused };

  [[nodiscard]] std::uint64_t level_at(TimePoint time) const noexcept;
  [[nodiscard]] Nanos time_to_reach(std::uint64_t level, TimePoint now) const noexcept;

  /// A reading taken since the coarse clock last ticked will do where a tick is under 1% of the burst.
  std::uint64_t recent_level() noexcept {
    if (!reuses_readings_) return level_at(clock_.now());
    TimePoint reading = last_reading_.load(std::memory_order_relaxed);
    if (reading < coarse_now()) [[unlikely]] {
      reading = clock_.now();
      last_reading_.store(reading, std::memory_order_relaxed);
    }
    return level_at(reading);
  }

  TimePoint origin_;
  Nanos max_wait_;
  std::uint64_t token_ = 1;
  std::uint64_t units_per_nanosecond_ = 0;  // times 2^62
  std::uint64_t capacity_ = 0;
  std::uint64_t headroom_ = 0;  // how far ahead `full_at_` may be for a token to be there
  bool reuses_readings_ = false;
  std::atomic<TimePoint> last_reading_{};

  alignas(64) std::atomic<std::uint64_t> full_at_{0};
};

inline std::uint64_t LimiterCore::level_at(TimePoint time) const noexcept {
  __extension__ using Wide = unsigned __int128;
  constexpr Nanos longest_life{std::int64_t{1} << 62};  // 146 years: keeps every sum within 64 bits
  const auto elapsed = static_cast<std::uint64_t>(std::clamp(time - origin_, Nanos{}, longest_life).count());
  return static_cast<std::uint64_t>(Wide{elapsed} * units_per_nanosecond_ >> 62);
}

}  // namespace ballast::detail
