// The breaker's rules written as plainly as possible: one lock, and a list of calls that is counted afresh
// for every decision. It covers every rule but the adaptive ones and jitter.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "ballast/breaker/circuit_breaker.hpp"

namespace ballast::test {

class ModelBreaker {
 public:
  struct Pass {
    std::uint64_t generation;
    std::uint64_t number;
    TimePoint started;
  };

  /// Thresholds must be whole percentages, and optional settings other than `slow_after` must be set.
  ModelBreaker(BreakerOptions options, Clock clock)
      : options_{std::move(options)}, clock_{std::move(clock)} {}

  std::optional<Pass> acquire() {
    const std::lock_guard lock{mutex_};
    catch_up();
    const Pass pass{generation_, ++passes_, clock_.now()};
    const bool full = state_ == State::half_open && probing_.size() + calls_.size() >= probes();
    if (full || state_ == State::open || state_ == State::forced_open) {
      ++totals_.refused;
      return std::nullopt;
    }
    if (state_ == State::half_open) probing_[pass.number] = pass.started;
    return pass;
  }

  void record(const Pass& pass, Outcome outcome) {
    const std::lock_guard lock{mutex_};
    probing_.erase(pass.number);
    if (outcome == Outcome::ignored) {
      ++totals_.ignored;
      return;
    }
    const bool timed = rate() != nullptr && rate()->slow_after;
    const Answer answer{.second = this_second(),
                        .failed = outcome == Outcome::failure,
                        .slow = timed && clock_.now() - pass.started > rate()->slow_after->get()};
    ++(answer.failed ? totals_.failed : totals_.succeeded);
    if (answer.slow) ++totals_.slow;
    if (pass.generation != generation_ || state_ == State::disabled) return;

    calls_.push_back(answer);
    if (state_ == State::half_open) return judge_probes();
    slide();
    if (state_ == State::closed) judge_window();
  }

  void set(State state) {
    const std::lock_guard lock{mutex_};
    move(state, TransitionReason::manual);
  }

  BreakerSnapshot snapshot() {
    const std::lock_guard lock{mutex_};
    catch_up();
    if (state_ == State::closed || state_ == State::metrics_only) slide();
    BreakerSnapshot snapshot = totals_;
    snapshot.state = state_;
    if (state_ == State::open) snapshot.retry_after = open_until_ - clock_.now();
    snapshot.window_calls = calls_.size();
    snapshot.window_failures = count(&Answer::failed);
    snapshot.window_slow = count(&Answer::slow);
    return snapshot;
  }

  std::vector<Transition> transitions() {
    const std::lock_guard lock{mutex_};
    return transitions_;
  }

 private:
  struct Answer {
    std::chrono::seconds second;
    bool failed;
    bool slow;
  };

  [[nodiscard]] const FailureRate* rate() const { return std::get_if<FailureRate>(&options_.trip); }
  [[nodiscard]] std::size_t probes() const { return static_cast<std::size_t>(options_.probes); }
  [[nodiscard]] std::size_t minimum() const { return static_cast<std::size_t>(*rate()->minimum_calls); }
  [[nodiscard]] std::chrono::seconds this_second() const {
    return std::chrono::floor<std::chrono::seconds>(clock_.now().time_since_epoch());
  }
  [[nodiscard]] std::uint64_t count(bool Answer::*flag) const {
    return static_cast<std::uint64_t>(std::ranges::count(calls_, true, flag));
  }

  void catch_up() {
    if (state_ == State::open && clock_.now() >= open_until_) {
      move(State::half_open, TransitionReason::open_time_passed);
    }
    std::erase_if(probing_, [this](const auto& probe) {
      return clock_.now() - probe.second > options_.max_probe_wait->get();
    });
  }

  void slide() {
    if (rate() == nullptr) {
      if (!calls_.empty() && !calls_.back().failed) calls_.clear();
    } else if (const auto* last = std::get_if<LastCalls>(&rate()->window)) {
      if (std::ssize(calls_) > last->count) calls_.pop_front();
    } else {
      const auto expired = this_second() - std::chrono::seconds{std::get<LastSeconds>(rate()->window).count};
      while (!calls_.empty() && calls_.front().second <= expired) calls_.pop_front();
    }
  }

  [[nodiscard]] std::optional<TransitionReason> rate_reached() const {
    const auto reaches = [this](bool Answer::*flag, double share) {
      return count(flag) * 100 >= calls_.size() * static_cast<std::uint64_t>(std::lround(share * 100));
    };
    if (reaches(&Answer::failed, rate()->threshold)) return TransitionReason::failure_rate;
    if (reaches(&Answer::slow, rate()->slow_threshold)) return TransitionReason::slow_call_rate;
    return std::nullopt;
  }

  void judge_window() {
    if (const auto* run = std::get_if<ConsecutiveFailures>(&options_.trip)) {
      if (std::ssize(calls_) >= run->count) move(State::open, TransitionReason::consecutive_failures);
    } else if (calls_.size() >= minimum()) {
      if (const auto reason = rate_reached()) move(State::open, *reason);
    }
  }

  void judge_probes() {
    const bool by_rate = options_.probe_rule == ProbeRule::failure_rate;
    const bool complete = calls_.size() >= (by_rate ? std::min(minimum(), probes()) : probes());
    if (by_rate ? complete && rate_reached() : calls_.back().failed) {
      move(State::open, TransitionReason::probes_failed);
    } else if (complete) {
      move(State::closed, TransitionReason::probes_succeeded);
    }
  }

  void move(State to, TransitionReason reason) {
    if (to == State::open) {
      open_until_ = clock_.now() + next_open_time(state_ == State::half_open);
      ++totals_.opened;
    } else {
      calls_.clear();
    }
    if (to != state_) {
      transitions_.push_back({state_, to, reason});
      ++totals_.transitions;
    }
    probing_.clear();
    state_ = to;
    ++generation_;
  }

  std::chrono::nanoseconds next_open_time(bool reopened) {
    const auto* backoff = std::get_if<Backoff>(&options_.open_for);
    if (backoff == nullptr) return std::get<Duration>(options_.open_for).get();
    const auto grown = open_time_ * std::lround(backoff->multiplier);
    return open_time_ = reopened ? std::min(grown, backoff->max->get()) : backoff->initial.get();
  }

  BreakerOptions options_;
  Clock clock_;
  std::mutex mutex_;
  State state_ = State::closed;
  std::uint64_t generation_ = 0;
  std::uint64_t passes_ = 0;
  std::deque<Answer> calls_;
  std::map<std::uint64_t, TimePoint> probing_;
  TimePoint open_until_;
  std::chrono::nanoseconds open_time_{};
  BreakerSnapshot totals_;
  std::vector<Transition> transitions_;
};

}  // namespace ballast::test
