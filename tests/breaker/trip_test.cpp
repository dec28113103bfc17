#include "breaker/play.hpp"

namespace ballast::test {
namespace {

using Trip = decltype(BreakerOptions::trip);

struct TripCase {
  const char* name;
  Trip trip;
  std::string script;
  std::optional<TransitionReason> opens{};  // on the script's last call
};

FailureRate last_calls(int count, int minimum, double threshold = 0.5) {
  return {.window = LastCalls{count}, .minimum_calls = minimum, .threshold = threshold};
}

FailureRate last_seconds(int count, int minimum) {
  return {.window = LastSeconds{count}, .minimum_calls = minimum};
}

FailureRate timed(FailureRate rate, double slow_threshold, Duration slow_after = 100ms) {
  rate.slow_after = slow_after;
  rate.slow_threshold = slow_threshold;
  return rate;
}

std::vector<TripCase> trip_cases() {
  constexpr auto run = TransitionReason::consecutive_failures;
  constexpr auto rate = TransitionReason::failure_rate;
  constexpr auto slow = TransitionReason::slow_call_rate;
  return {
      {"RunOneShort", ConsecutiveFailures{3}, "ff"},
      {"RunComplete", ConsecutiveFailures{3}, "fff", run},
      {"RunOfOne", ConsecutiveFailures{1}, "sssf", run},
      {"RunBrokenBySuccess", ConsecutiveFailures{3}, "ffsffsff"},
      {"RunAfterBrokenRun", ConsecutiveFailures{3}, "ffsssfff", run},
      {"RunNotBrokenByIgnored", ConsecutiveFailures{3}, "fifiif", run},
      {"RunNotExtendedByIgnored", ConsecutiveFailures{3}, "ffiiii"},
      {"RunNotBrokenByTime", ConsecutiveFailures{3}, "ff" + times(500, ".") + "f", run},

      {"UnderTheMinimum", last_calls(10, 5), "ffff"},
      {"AtTheMinimum", last_calls(10, 5), "fffff", rate},
      {"SuccessCompletesTheMinimum", last_calls(10, 6), "fffsss", rate},
      {"SuccessCompletesAFarMinimum", last_calls(100, 100, 0.01), "f" + times(99, "s"), rate},
      {"IgnoredDoesNotCompleteTheMinimum", last_calls(10, 5), "ffffiii"},
      {"JustUnderTheThreshold", last_calls(100, 100), times(51, "s") + times(49, "f")},
      {"AtTheThreshold", last_calls(100, 100), times(50, "s") + times(50, "f"), rate},
      {"SixInAHundred", last_calls(100, 100, 0.07), times(94, "s") + times(6, "f")},
      {"SevenInAHundred", last_calls(100, 100, 0.07), times(93, "s") + times(7, "f"), rate},
      {"OneInThree", last_calls(3, 3, 1.0 / 3), "ssf", rate},
      {"AllButOneAgainstAll", last_calls(4, 4, 1), "sfff"},
      {"AllAgainstAll", last_calls(4, 4, 1), "sffff", rate},
      {"FailureSlidesOut", last_calls(4, 4), "fsssfsssf"},
      {"FailureStillInside", last_calls(4, 4), "sssfssf", rate},
      {"SuccessesSlideOut", last_calls(4, 4), times(1000, "s") + "ff", rate},
      {"WindowOfOne", last_calls(1, 1), "ssf", rate},
      {"CountWindowIgnoresTime", last_calls(4, 2), "f" + times(500, ".") + "f", rate},
      {"UnderTheUnsetMinimum", FailureRate{}, times(19, "f")},
      {"AtTheUnsetMinimum", FailureRate{}, times(20, "f"), rate},
      {"UnsetMinimumFitsTheWindow", FailureRate{.window = LastCalls{3}}, "fff", rate},

      {"SecondsUnderTheMinimum", last_seconds(3, 4), "f.f.f"},
      {"SecondsAtTheMinimum", last_seconds(3, 4), "f.f.ff", rate},
      {"SecondsSuccessCompletesTheMinimum", last_seconds(3, 4), "ff.s.s", rate},
      {"OldestBucketExpires", last_seconds(3, 4), "fff...f"},
      {"WholeWindowExpires", last_seconds(3, 4), "f.f.f" + times(300, ".") + "fff"},
      {"OldSuccessesStillDilute", last_seconds(3, 4), "ssssss.fff.s"},
      {"SuccessTripsOnceABucketExpires", last_seconds(3, 4), "ssssss.fff..s", rate},
      {"ExpiryAloneDoesNotTrip", last_seconds(3, 3), "ssssss.fff..i"},
      {"SuccessRefillsTheMinimumAfterExpiry", last_seconds(3, 4), "ssssss.ff..ss", rate},
      {"WindowOfOneSecond", last_seconds(1, 2), "f.f.ff", rate},

      {"SlowUnderTheMinimum", timed(last_calls(4, 4), 0.5), "SSS"},
      {"SlowUnderTheThreshold", timed(last_calls(4, 4), 0.5), "SsssSsss"},
      {"SlowAtTheThreshold", timed(last_calls(4, 4), 0.5), "ssSS", slow},
      {"QuickSuccessCompletesASlowMinimum", timed(last_calls(4, 4), 0.5), "SSss", slow},
      {"SlowFailureIsSlow", timed(last_calls(4, 4), 0.5), "ssFS", slow},
      {"SlowFailureIsAFailure", timed(last_calls(4, 4), 1), "ssFf", rate},
      {"RatesAreNotAdded", timed(last_calls(4, 4), 0.5), "ssSf"},
      {"IgnoredIsNeverSlow", timed(last_calls(4, 2), 0.5), "ssIIII"},
      {"ExactlyTheLimitIsNotSlow", timed(last_calls(2, 2), 0.5, slow_call), "SSSS"},
      {"ANanosecondOverIsSlow", timed(last_calls(2, 2), 1, slow_call - 1ns), "SS", slow},
      {"UntimedCallsAreNeverSlow", last_calls(2, 2), "SSSS"},
      {"SlowInATimeWindow", timed(last_seconds(3, 3), 1), "S.SS", slow},
      {"SlowCallsExpire", timed(last_seconds(3, 3), 1), "SS...SS"},
  };
}

class TripRule : public testing::TestWithParam<TripCase> {};

TEST_P(TripRule, OpensOnTheLastCallOrNotAtAll) {
  const TripCase& row = GetParam();
  const Rig rig{{.trip = row.trip, .open_for = 1h}};
  ASSERT_NO_FATAL_FAILURE(rig.play(row.script));

  // Read first: the call itself must make the transition, not a later look at the state.
  std::vector<Transition> expected;
  if (row.opens) expected.push_back({State::closed, State::open, *row.opens});
  EXPECT_EQ(rig.transitions, expected);
  EXPECT_EQ(rig.state(), row.opens ? State::open : State::closed);
}

INSTANTIATE_TEST_SUITE_P(Table, TripRule, testing::ValuesIn(trip_cases()),
                         [](const auto& row) { return row.param.name; });

TEST(TripThreshold, EveryWholePercentIsMetByThatManyInAHundred) {
  for (std::size_t percent = 1; percent <= 100; ++percent) {
    const Rig rig{{.trip = last_calls(100, 100, static_cast<double>(percent) / 100), .open_for = 1h}};
    ASSERT_NO_FATAL_FAILURE(rig.play(times(100, "s") + times(percent, "f") + "r")) << percent;
  }
}

TEST(TimeWindow, BucketsAreWholeSecondsOfTheClock) {
  const ManualClock clock;
  clock.advance(700ms);
  const CircuitBreaker breaker{{.trip = last_seconds(2, 10)}, clock};
  play(breaker, clock, "sf");
  clock.advance(1300ms - 1ns);
  play(breaker, clock, "s");
  EXPECT_THAT(window_of(breaker), testing::ElementsAre(3, 1, 0));
  clock.advance(1ns);
  EXPECT_THAT(window_of(breaker), testing::ElementsAre(1, 0, 0));
}

TEST(TimeWindow, ACallBelongsToTheSecondInWhichItEnds) {
  const Rig rig{{.trip = last_seconds(2, 10)}};
  rig.play("s");
  Permit permit = rig.start();
  rig.clock.advance(5s);
  permit.record(Outcome::success);
  rig.clock.advance(1s);
  EXPECT_THAT(window_of(rig.breaker), testing::ElementsAre(1, 0, 0));
}

TEST(TimeWindow, SuccessesKeepTheirSecondThroughAnIdleSpell) {
  const Rig rig{{.trip = last_seconds(5, 100)}};
  rig.play("ssss..ss...f");
  EXPECT_THAT(window_of(rig.breaker), testing::ElementsAre(3, 1, 0));
}

}  // namespace
}  // namespace ballast::test
