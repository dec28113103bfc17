#include <algorithm>
#include <stdexcept>

#include "time/manual_time.hpp"
#include "time/sleeper.hpp"

namespace ballast {

namespace detail {

TimePoint manual_now(const ManualTime& time) noexcept { return time.now(); }

void ManualTime::advance(Nanos length) {
  Lock lock{mutex_};
  run_to(lock, later(goal_, length));
}

void ManualTime::skip_to(TimePoint time) {
  if (sleep_ == ManualClock::Sleep::holds || time == never) return;
  Lock lock{mutex_};
  run_to(lock, time);
}

std::size_t ManualTime::sleepers() const {
  const Lock lock{mutex_};
  return sleepers_;
}

void ManualTime::wait_for_sleepers(std::size_t count) {
  Lock lock{mutex_};
  added_.wait(lock, [&] { return sleepers_ >= count; });
}

void ManualTime::after_add(Lock& lock) {
  run_to(lock, now());
  added_.notify_all();
}

void ManualTime::run_to(Lock& lock, TimePoint time) {
  time = std::min(time, never - Nanos{1});
  goal_ = std::max(goal_, time);
  while (earliest() <= time) {
    now_ = std::max(now(), earliest());
    ring_earliest(lock);
  }
  now_ = std::max(now(), time);
}

}  // namespace detail

ManualClock::ManualClock(Sleep sleep) : Clock{std::make_shared<detail::ManualTime>(sleep)} {}

void ManualClock::advance(Duration length) const {
  if (length < Duration{}) throw std::invalid_argument{"ballast: a manual clock cannot be moved back"};
  manual()->advance(length.get());
}

void ManualClock::sleep_for(Duration length) const {
  if (length > Duration{}) detail::Sleeper{}.sleep_until(*this, detail::later(now(), length.get()));
}

std::size_t ManualClock::sleepers() const { return manual()->sleepers(); }

void ManualClock::wait_for_sleepers(std::size_t count) const { manual()->wait_for_sleepers(count); }

}  // namespace ballast
