#include <condition_variable>
#include <random>

#include "breaker/model.hpp"
#include "breaker/play.hpp"
#include "state/together.hpp"

namespace ballast::test {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_{seed} {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool percent(std::size_t chance) { return below(100) < chance; }
  template <class Choice>
  Choice one_of(std::initializer_list<Choice> choices) {
    return std::data(choices)[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

FailureRate random_rate(Dice& dice) {
  FailureRate rate{.window = LastSeconds{dice.one_of({1, 2, 3, 10})},
                   .minimum_calls = dice.one_of({1, 2, 5, 20}),
                   .threshold = dice.one_of({0.07, 0.28, 0.5, 0.55, 1.0})};
  if (dice.percent(50))
    rate.window = LastCalls{std::max(*rate.minimum_calls, dice.one_of({1, 4, 16, 64, 65}))};
  if (dice.percent(50)) {
    rate.slow_after = dice.one_of({50ms, 400ms});
    rate.slow_threshold = dice.one_of({0.3, 0.5, 1.0});
  }
  return rate;
}

BreakerOptions random_options(Dice& dice) {
  BreakerOptions options{.trip = ConsecutiveFailures{dice.one_of({1, 2, 5})},
                         .open_for = dice.one_of({50ms, 500ms, 2000ms}),
                         .probes = dice.one_of({1, 2, 3, 10}),
                         .max_probe_wait = dice.one_of({75ms, 1025ms, 60'025ms})};
  if (dice.percent(80)) {
    options.trip = random_rate(dice);
    if (dice.percent(50)) options.probe_rule = ProbeRule::failure_rate;
  }
  if (dice.percent(30)) options.open_for = Backoff{.initial = 100ms, .max = 1s, .jitter = Jitter::none};
  return options;
}

auto fields_of(const BreakerSnapshot& snapshot) {
  return std::tuple{to_string(snapshot.state),
                    snapshot.retry_after.value_or(-1ns).count(),
                    snapshot.window_calls,
                    snapshot.window_failures,
                    snapshot.window_slow,
                    snapshot.succeeded,
                    snapshot.failed,
                    snapshot.ignored,
                    snapshot.slow,
                    snapshot.refused,
                    snapshot.opened,
                    snapshot.transitions};
}

/// Gives a breaker and the model the same random operations. Snapshots are rare, since taking one gathers
/// the successes that threads have counted on their own, and so could hide a fault.
class Comparison {
 public:
  explicit Comparison(unsigned seed)
      : seed_{seed},
        dice_{seed},
        options_{random_options(dice_)},
        rig_{options_},
        model_{options_, rig_.clock} {}

  void step() {
    if (testing::Test::HasFailure()) return;
    if (dice_.percent(1)) failure_percent_ = dice_.one_of<std::size_t>({0, 2, 10, 40, 90});
    const std::size_t roll = dice_.below(1000);
    if (roll < 420) {
      acquire();
    } else if (roll < 900) {
      answer();
    } else if (roll < 980) {
      rig_.clock.advance(dice_.one_of({50ms, 50ms, 50ms, 100ms, 100ms, 250ms, 1000ms, 3000ms}));
    } else if (roll < 995) {
      compare();
    } else {
      operate();
    }
    ++steps_;
  }

  void compare() {
    EXPECT_EQ(fields_of(rig_.breaker.snapshot()), fields_of(model_.snapshot())) << place();
    EXPECT_EQ(rig_.transitions, model_.transitions()) << place();
  }

  [[nodiscard]] const std::vector<Transition>& transitions() const { return rig_.transitions; }

 private:
  [[nodiscard]] std::string place() const {
    return "seed " + std::to_string(seed_) + ", step " + std::to_string(steps_);
  }

  void acquire() {
    Permit permit = rig_.breaker.try_acquire();
    const auto pass = model_.acquire();
    ASSERT_EQ(static_cast<bool>(permit), pass.has_value()) << place();
    if (pass) in_flight_.emplace_back(std::move(permit), *pass);
  }

  void answer() {
    if (in_flight_.empty()) return;
    std::swap(in_flight_.back(), in_flight_[dice_.below(in_flight_.size())]);
    Outcome outcome = dice_.percent(failure_percent_) ? Outcome::failure : Outcome::success;
    if (dice_.percent(8)) outcome = Outcome::ignored;
    if (outcome != Outcome::ignored || dice_.percent(50)) in_flight_.back().first.record(outcome);
    model_.record(in_flight_.back().second, outcome);
    in_flight_.pop_back();
  }

  void operate() {
    compare();
    const State state = dice_.percent(70)
                            ? State::closed
                            : dice_.one_of({State::disabled, State::forced_open, State::metrics_only});
    if (state != State::closed && state == rig_.state()) return;
    rig_.steer(state);
    model_.set(state);
  }

  unsigned seed_;
  Dice dice_;
  BreakerOptions options_;
  Rig rig_;
  ModelBreaker model_;
  std::vector<std::pair<Permit, ModelBreaker::Pass>> in_flight_;
  std::size_t failure_percent_ = 20;
  int steps_ = 0;
};

TEST(AgainstTheModel, OnOneThread) {
  std::map<TransitionReason, int> reasons;
  for (unsigned seed = 0; seed < 200 && !HasFailure(); ++seed) {
    Comparison comparison{seed};
    for (int step = 0; step < 1500; ++step) comparison.step();
    comparison.compare();
    for (const Transition& transition : comparison.transitions()) ++reasons[transition.reason];
  }
  EXPECT_EQ(reasons.size(), 7U) << "the sequences must reach every kind of transition";
}

// Permits are shared, so most are recorded by another thread than acquired them. Each crew exits with permits
// in flight and successes not yet gathered.
TEST(AgainstTheModel, OnThreadsThatTakeTurns) {
  constexpr std::size_t turns = 60;
  for (unsigned seed = 1000; seed < 1060 && !HasFailure(); ++seed) {
    Comparison comparison{seed};
    for (const std::size_t crew : {2U, 5U, 3U}) {
      std::mutex mutex;
      std::condition_variable passed;
      std::size_t turn = 0;
      together(crew, [&](std::size_t member) {
        for (std::size_t mine = member; mine < turns; mine += crew) {
          std::unique_lock lock{mutex};
          passed.wait(lock, [&] { return turn == mine; });
          for (std::size_t step = 0; step <= mine % 11; ++step) comparison.step();
          ++turn;
          passed.notify_all();
        }
      });
    }
    comparison.compare();
  }
}

}  // namespace
}  // namespace ballast::test
