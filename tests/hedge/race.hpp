// Drives a call whose attempts may overlap, on a manual clock, against a script of replies.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "support/work.hpp"

namespace ballast::test {

/// What an attempt meets.
struct Lap {
  std::chrono::nanoseconds length{};
  Verdict verdict{};
};

class Race final : private Waker {
 public:
  /// The last lap repeats. A lap that would outlast its time limit gives up there.
  Race(const ManualClock& clock, const Policy& policy, std::vector<Lap> laps, const CallOptions& options = {})
      : clock_{clock}, laps_{std::move(laps)}, call_{policy, options, {.cancels = true, .overlaps = true}} {
    settle();
  }

  Race& run_for(std::chrono::nanoseconds length) {
    const TimePoint end = clock_.now() + length;
    while (!call_.done() && clock_.now() < end) {
      TimePoint time = next_ ? std::min(end, next_->wake_at()) : end;
      for (const Runner& runner : runners_) time = std::min(time, runner.ends);
      clock_.advance(time - clock_.now());
      settle();
    }
    return *this;
  }
  Race& run() { return run_for(1h); }

  /// When each attempt started, from the start of the call.
  [[nodiscard]] const Millis& starts() const { return starts_; }
  [[nodiscard]] std::optional<std::int64_t> ended_at() const { return ended_at_; }
  [[nodiscard]] std::optional<Stopped> ending() const { return stopped(call_.error()); }
  /// The number of the attempt that succeeded, or 0.
  [[nodiscard]] int winner() const { return call_.done() && !call_.error() ? last_finished_ : 0; }
  [[nodiscard]] const std::vector<int>& losers() const { return losers_; }
  Context& oldest_context() { return runners_.front().attempt->context(); }
  Call& call() { return call_; }

 private:
  struct Runner {
    std::unique_ptr<Attempt> attempt;
    TimePoint ends;
    Verdict verdict;
  };

  void wake() noexcept override {}

  void settle() {
    while (!call_.done() && (finish_one() || start_one())) {
    }
    if (!call_.done()) return;
    ended_at_ = millis(clock_) - began_;
    for (const Runner& loser : std::exchange(runners_, {})) {
      loser.attempt->cancel();
      if (loser.attempt->context().cancelled()) losers_.push_back(loser.attempt->context().attempt());
      loser.attempt->finish(Verdict::gave_up());
    }
  }

  bool finish_one() {
    const auto due =
        std::ranges::find_if(runners_, [&](const Runner& each) { return each.ends <= clock_.now(); });
    if (due == runners_.end()) return false;
    last_finished_ = due->attempt->context().attempt();
    due->attempt->finish(due->verdict);
    runners_.erase(due);
    return true;
  }

  bool start_one() {
    if (call_.wants_attempt()) next_ = std::make_unique<Attempt>(call_, static_cast<Waker&>(*this));
    const Step step = next_ ? next_->admit() : Step::wait;
    if (step == Step::wait) return false;
    std::unique_ptr<Attempt> attempt = std::move(next_);
    if (step == Step::stop) return true;

    const Lap& lap = laps_[std::min(starts_.size(), laps_.size() - 1)];
    starts_.push_back(millis(clock_) - began_);
    const TimePoint ends = clock_.now() + lap.length;
    const TimePoint limit = attempt->context().deadline().value_or(ends);
    runners_.push_back(
        {std::move(attempt), std::min(ends, limit), limit < ends ? Verdict::gave_up() : lap.verdict});
    return true;
  }

  const ManualClock& clock_;
  std::int64_t began_ = millis(clock_);
  std::vector<Lap> laps_;
  Call call_;
  std::list<Runner> runners_;
  std::unique_ptr<Attempt> next_;
  Millis starts_;
  std::vector<int> losers_;
  std::optional<std::int64_t> ended_at_;
  int last_finished_ = 0;
};

}  // namespace ballast::test
