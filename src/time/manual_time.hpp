// What the copies of a manual clock share.
#pragma once

#include <atomic>

#include "ballast/time/manual_clock.hpp"
#include "time/alarm_queue.hpp"

namespace ballast::detail {

class ManualTime final : public AlarmQueue {
 public:
  explicit ManualTime(ManualClock::Sleep sleep) noexcept : sleep_{sleep} {}

  [[nodiscard]] TimePoint now() const noexcept { return now_.load(); }
  void advance(Nanos length);
  /// Does nothing on a clock that holds its sleepers.
  void skip_to(TimePoint time);

  [[nodiscard]] std::size_t sleepers() const;
  void wait_for_sleepers(std::size_t count);

 private:
  void before_add(TimePoint /*time*/) override {}
  void after_add(Lock& lock) override;
  void run_to(Lock& lock, TimePoint time);

  ManualClock::Sleep sleep_;
  std::atomic<TimePoint> now_{};
  TimePoint goal_{};  // where the advances under way will leave it
  std::condition_variable added_;
};

}  // namespace ballast::detail
