#include "ballast/time/alarm.hpp"

#include "time/manual_time.hpp"

namespace ballast::detail {
namespace {

/// Rings the system clock's alarms on a thread that exists only while they are in use.
class TimerThread final : public AlarmQueue {
 private:
  static constexpr std::chrono::seconds idle_life{5};

  void before_add(TimePoint time) override {
    if (!running_) {
      std::thread{[this] { run(); }}.detach();
      running_ = true;
    } else if (time < asleep_until_) {
      earlier_.notify_one();
    }
  }
  void after_add(Lock& /*lock*/) override {}

  void run() noexcept {
    Lock lock{mutex_};
    for (bool idled = false; !idled || earliest() != never;) {
      const TimePoint now = std::chrono::steady_clock::now();
      if (earliest() <= now) {
        ring_earliest(lock);
        idled = false;
      } else {
        const bool idle = earliest() == never;
        asleep_until_ = std::min(earliest(), now + idle_life);
        idled = earlier_.wait_until(lock, asleep_until_) == std::cv_status::timeout && idle;
      }
    }
    running_ = false;
  }

  std::condition_variable earlier_;
  TimePoint asleep_until_{};
  bool running_ = false;
};

AlarmQueue& alarms_of(const Clock& clock) {
  if (clock.is_manual()) return *clock.manual();
  static auto* const timer = new TimerThread;  // never destroyed: calls may run during static destruction
  return *timer;
}

}  // namespace

Alarm::Alarm(Clock clock, TimePoint time, Purpose purpose, std::function<void()> ring)
    : clock_{std::move(clock)}, time_{time}, id_{alarms_of(clock_).add(time, purpose, std::move(ring))} {}

Alarm::~Alarm() { alarms_of(clock_).remove(time_, id_); }

void skip_sleep(const Clock& clock, TimePoint time) {
  if (clock.is_manual()) clock.manual()->skip_to(time);
}

}  // namespace ballast::detail
