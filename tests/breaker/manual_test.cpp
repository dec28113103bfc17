#include <array>

#include "breaker/play.hpp"

namespace ballast::test {
namespace {

BreakerOptions two_calls_trip() {
  return {.trip = FailureRate{.window = LastCalls{10}, .minimum_calls = 2, .slow_after = 100ms},
          .open_for = 1s};
}

constexpr std::array every_state{State::closed,   State::open,        State::half_open,
                                 State::disabled, State::forced_open, State::metrics_only};

TEST(ManualState, CanBeEnteredFromEveryOtherState) {
  for (const State from : every_state) {
    for (const State to : {State::closed, State::disabled, State::forced_open, State::metrics_only}) {
      if (from == to) continue;
      SCOPED_TRACE(testing::Message{} << to_string(from) << " to " << to_string(to));
      const Rig rig{two_calls_trip()};
      rig.steer(from);
      rig.steer(to);
      ASSERT_EQ(rig.state(), to);
      EXPECT_EQ(rig.transitions.back(), (Transition{from, to, TransitionReason::manual}));
      rig.play(to == State::forced_open ? "r" : "ss");
    }
  }
}

TEST(ManualState, ForcedOpenOutlastsAnyTimeAndPromisesNone) {
  const Rig rig{two_calls_trip()};
  rig.play("ff");
  rig.breaker.force_open();
  const Permit refused = rig.breaker.try_acquire();
  EXPECT_EQ(refused.retry_after(), std::nullopt);
  rig.clock.advance(std::chrono::years{10});
  rig.play("r");
  EXPECT_EQ(rig.state(), State::forced_open);
  EXPECT_EQ(rig.breaker.snapshot().retry_after, std::nullopt);
}

TEST(ManualState, DisabledAdmitsEverythingAndKeepsNoWindow) {
  const Rig rig{two_calls_trip()};
  rig.play("f");
  rig.breaker.disable();
  rig.play(times(30, "fFsS."));
  EXPECT_EQ(rig.state(), State::disabled);
  EXPECT_THAT(window_of(rig.breaker), testing::Each(0));
}

TEST(ManualState, MetricsOnlyFillsTheWindowButNeverTrips) {
  const Rig rig{two_calls_trip()};
  rig.breaker.metrics_only();
  rig.play(times(30, "f") + "sSF");
  EXPECT_EQ(rig.state(), State::metrics_only);
  EXPECT_THAT(window_of(rig.breaker), testing::ElementsAre(10, 8, 2));
}

TEST(ManualState, ResetEmptiesTheWindowFromEveryState) {
  for (const State from : every_state) {
    SCOPED_TRACE(to_string(from));
    const Rig rig{two_calls_trip()};
    rig.steer(from);
    rig.breaker.try_acquire().record(from == State::half_open ? Outcome::ignored : Outcome::failure);
    rig.breaker.reset();
    EXPECT_THAT(window_of(rig.breaker), testing::Each(0));
    rig.play("ffr");
  }
}

TEST(ManualState, ResetDisownsCallsInFlight) {
  const Rig rig{hair_trigger()};
  Permit old = rig.start();
  rig.breaker.reset();
  old.record(Outcome::failure);
  EXPECT_EQ(rig.state(), State::closed);
}

TEST(ManualState, AProbeCannotUndoForcedOpen) {
  const Rig rig{hair_trigger()};
  rig.play("f.");
  Permit probe = rig.start();
  rig.breaker.force_open();
  probe.record(Outcome::success);
  EXPECT_EQ(rig.state(), State::forced_open);
}

TEST(ManualState, StatesAndReasonsPrintAsTheirNames) {
  std::string names;
  for (const State state : every_state) names.append(to_string(state)).append(" ");
  EXPECT_EQ(names, "closed open half_open disabled forced_open metrics_only ");

  using enum TransitionReason;
  names.clear();
  for (const auto reason : {consecutive_failures, failure_rate, slow_call_rate, open_time_passed,
                            probes_failed, probes_succeeded, manual}) {
    names.append(to_string(reason)).append(" ");
  }
  EXPECT_EQ(names,
            "consecutive_failures failure_rate slow_call_rate open_time_passed probes_failed "
            "probes_succeeded manual ");
}

}  // namespace
}  // namespace ballast::test
