#include "rate/limiter_core.hpp"

#include <cmath>

namespace ballast::detail {
namespace {

constexpr std::chrono::hours longest_refill{24 * 365 * 30};

std::int64_t burst_of(const RateLimiterOptions& options) noexcept {
  return options.burst.value_or(std::max<std::int64_t>(1, static_cast<std::int64_t>(options.per_second)));
}

}  // namespace

void check(const RateLimiterOptions& options, Faults& faults) {
  constexpr double slowest = 1e-6;
  faults.within("per_second", options.per_second, slowest, 1e9);
  faults.not_negative("max_wait", options.max_wait);
  if (!options.burst) return;
  const auto burst = static_cast<double>(*options.burst);
  faults.at_least("burst", burst, 1);
  if (options.per_second >= slowest) {
    faults.require(std::chrono::duration<double>{burst / options.per_second} <= longest_refill, "burst",
                   burst, "no more than per_second refills in 30 years");
  }
}

LimiterCore::LimiterCore(const RateLimiterOptions& options, const Clock& clock)
    : PolicyState{options.name, clock},
      origin_{clock.now()},
      max_wait_{std::min<Nanos>(options.max_wait.get(), longest_refill)} {
  stages_.limiter = this;
  const double period = 1e9 / options.per_second;
  while (static_cast<double>(token_) < period) token_ *= 2;
  // Rounded up by more than a double's error, so that one an hour is there at the hour.
  units_per_nanosecond_ = static_cast<std::uint64_t>(static_cast<double>(token_) / period * 0x1p62) + 4096;

  capacity_ = burst_of(options) * token_;
  // A caller who keeps to a period that is not whole nanoseconds is sometimes early by the clock's rounding.
  // Letting that pass keeps the schedule, and so adds nothing to the rate.
  const bool fractional = std::abs(period - std::round(period)) > 1e-15 * period && period > 1000;
  headroom_ = capacity_ - token_ + (fractional ? 3 : 0);

  const std::chrono::duration<double, std::nano> refill{static_cast<double>(burst_of(options)) * period};
  reuses_readings_ = !clock.is_manual() && refill >= coarse_enough;
}

bool try_take_token(LimiterCore& limiter) noexcept { return limiter.try_take(); }

LimiterCore::Booking LimiterCore::book(Nanos longest_wait, TimePoint deadline) noexcept {
  const TimePoint now = clock_.now();
  const std::uint64_t level = level_at(now);
  std::uint64_t full_at = full_at_.load(std::memory_order_relaxed);
  for (;;) {
    const Nanos wait = full_at <= level + headroom_ ? Nanos{} : time_to_reach(full_at - headroom_, now);
    const TimePoint due = later(now, wait);
    if (wait > longest_wait || (wait > Nanos{} && due >= deadline)) {
      tally_.add(refused);
      announce_refusal(ErrorKind::rate_limited);
      return {.wait = wait};
    }
    const std::uint64_t next = std::max(full_at, level) + token_;
    if (full_at_.compare_exchange_weak(full_at, next, std::memory_order_relaxed)) {
      if (wait == Nanos{}) tally_.add(admitted);
      return {.granted = true, .wait = wait, .due = due, .reservation = next};
    }
  }
}

void LimiterCore::use_booking() noexcept {
  tally_.add(admitted);
  tally_.add(delayed);
}

void LimiterCore::cancel_booking(std::uint64_t reservation) noexcept {
  full_at_.compare_exchange_strong(reservation, reservation - token_, std::memory_order_relaxed);
}

RateLimiterSnapshot LimiterCore::snapshot() const noexcept {
  const std::uint64_t level = level_at(clock_.now());
  const std::uint64_t missing = std::max(full_at_.load(), level) - level;
  return {
      .available = missing > headroom_ ? 0 : static_cast<std::int64_t>((headroom_ - missing) / token_ + 1),
      .admitted = tally_.sum(admitted),
      .delayed = tally_.sum(delayed),
      .refused = tally_.sum(refused)};
}

Nanos LimiterCore::time_to_reach(std::uint64_t level, TimePoint now) const noexcept {
  __extension__ using Wide = unsigned __int128;
  const Wide elapsed = ((Wide{level} << 62) + units_per_nanosecond_ - 1) / units_per_nanosecond_;
  const Nanos since_origin{static_cast<std::int64_t>(std::min<Wide>(elapsed, Nanos::max().count()))};
  return std::max(later(origin_, since_origin) - now, Nanos{1});
}

}  // namespace ballast::detail
