#include "time/sleeper.hpp"

#include <optional>
#include <utility>

#include "ballast/time/alarm.hpp"

namespace ballast::detail {

void Sleeper::sleep_until(const Clock& clock, TimePoint time) {
  if (clock.is_manual()) {
    {
      const std::lock_guard lock{mutex_};
      if (std::exchange(woken_, false)) return;
    }
    skip_sleep(clock, time);
  }
  wait_until(clock, time);
}

void Sleeper::wait_until(const Clock& clock, TimePoint time) {
  std::optional<Alarm> alarm;
  if (clock.is_manual()) alarm.emplace(clock, time, Alarm::Purpose::sleeper, [this] { wake(); });

  std::unique_lock lock{mutex_};
  const auto woken = [this] { return woken_; };
  if (alarm || time == never) {
    changed_.wait(lock, woken);
  } else {
    changed_.wait_until(lock, time, woken);
  }
  woken_ = false;
}

void Sleeper::wake() noexcept {
  // Notified under the lock, since the sleeper may destroy this as soon as it can see the flag.
  const std::lock_guard lock{mutex_};
  woken_ = true;
  changed_.notify_one();
}

}  // namespace ballast::detail
