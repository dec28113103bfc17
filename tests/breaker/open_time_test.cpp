#include <set>

#include "breaker/play.hpp"

namespace ballast::test {
namespace {

BreakerOptions open_for(decltype(BreakerOptions::open_for) wait, std::optional<std::uint64_t> seed = {}) {
  return {.trip = ConsecutiveFailures{1}, .open_for = wait, .seed = seed};
}

/// The open times of a breaker whose every call fails.
std::vector<std::chrono::nanoseconds> open_times(const Rig& rig, std::size_t count) {
  std::vector<std::chrono::nanoseconds> waits;
  while (waits.size() < count) {
    rig.play("f");
    waits.push_back(rig.wait_out());
  }
  return waits;
}

TEST(OpenTime, ThreeInARowTenSecondsOpenOneProbe) {
  const Rig rig{{.trip = ConsecutiveFailures{3}, .open_for = 10s, .probes = 1}};
  struct Step {
    std::chrono::seconds time;
    const char* call;
    State then;
  };
  for (const Step step :
       {Step{0s, "s", State::closed}, Step{1s, "f", State::closed}, Step{2s, "f", State::closed},
        Step{3s, "f", State::open}, Step{4s, "r", State::open}, Step{13s, "f", State::open},
        Step{23s, "s", State::closed}}) {
    rig.clock.advance(TimePoint{step.time} - rig.clock.now());
    rig.play(step.call);
    EXPECT_EQ(rig.state(), step.then) << "at " << step.time.count() << " s";
  }
  using enum TransitionReason;
  EXPECT_THAT(rig.transitions,
              testing::ElementsAre(Transition{State::closed, State::open, consecutive_failures},
                                   Transition{State::open, State::half_open, open_time_passed},
                                   Transition{State::half_open, State::open, probes_failed},
                                   Transition{State::open, State::half_open, open_time_passed},
                                   Transition{State::half_open, State::closed, probes_succeeded}));
}

TEST(OpenTime, EndsAtItsLastNanosecondAndRefusalsDoNotExtendIt) {
  const Rig rig{open_for(10s)};
  rig.play("f");
  for (const std::chrono::nanoseconds step : {0ns, 9'900'000'000ns, 99'999'999ns}) {
    rig.clock.advance(step);
    rig.play("r");
    EXPECT_EQ(rig.state(), State::open);
  }
  rig.clock.advance(1ns);
  EXPECT_EQ(rig.state(), State::half_open);
}

TEST(OpenTime, ItsEndIsNoticedByAnAcquireAStateReadOrASnapshot) {
  using Look = void (*)(const Rig&);
  for (const Look look : std::initializer_list<Look>{
           [](const Rig& rig) { rig.play("i"); },
           [](const Rig& rig) { EXPECT_EQ(rig.state(), State::half_open); },
           [](const Rig& rig) { EXPECT_EQ(rig.breaker.snapshot().state, State::half_open); }}) {
    const Rig rig{hair_trigger()};
    rig.play("f....");
    EXPECT_EQ(rig.transitions.size(), 1U);
    look(rig);
    EXPECT_EQ(rig.transitions.size(), 2U);
  }
}

TEST(OpenTime, RunsFromTheFailedProbesAnswer) {
  const Rig rig{open_for(10s)};
  rig.play("f");
  rig.clock.advance(25s);
  rig.play("F");
  EXPECT_EQ(rig.wait_out(), 10s);
}

TEST(OpenTime, ARefusedPermitSaysWhatIsLeft) {
  const Rig rig{open_for(10s)};
  rig.play("f...");
  const Permit refused = rig.breaker.try_acquire();
  EXPECT_EQ(refused.retry_after(), 7s);
}

TEST(OpenTime, TheLongestDurationDoesNotWrap) {
  const Rig rig{open_for(std::chrono::seconds::max())};
  rig.play(".f");
  rig.clock.advance(std::chrono::years{200});
  rig.play("r");
  EXPECT_EQ(rig.state(), State::open);
}

TEST(OpenTime, APlainDurationNeverGrowsOrJitters) {
  EXPECT_THAT(open_times(Rig{open_for(3s)}, 20), testing::Each(3s));
}

TEST(OpenTime, ABackoffGrowsToItsCapAndStartsAgainAfterClosing) {
  const Rig rig{open_for(Backoff{.initial = 1s, .multiplier = 2, .max = 5s, .jitter = Jitter::none})};
  EXPECT_THAT(open_times(rig, 5), testing::ElementsAre(1s, 2s, 4s, 5s, 5s));
  rig.play("s");
  EXPECT_THAT(open_times(rig, 2), testing::ElementsAre(1s, 2s));
  rig.breaker.reset();
  EXPECT_THAT(open_times(rig, 2), testing::ElementsAre(1s, 2s));
}

TEST(OpenTime, AJitteredBackoffStaysSpreadAtItsCapAndFollowsItsSeed) {
  const Backoff backoff{.initial = 8s, .max = 8s, .jitter = Jitter::equal};
  const auto waits = open_times(Rig{open_for(backoff, 7)}, 50);
  EXPECT_THAT(waits, testing::Each(testing::AllOf(testing::Ge(4s), testing::Le(8s))));
  EXPECT_EQ(std::set(waits.begin(), waits.end()).size(), waits.size());
  EXPECT_EQ(open_times(Rig{open_for(backoff, 7)}, 50), waits);
  EXPECT_NE(open_times(Rig{open_for(backoff, 8)}, 50), waits);
}

// Setting the date cannot move a breaker whose only source of time is the steady clock.
TEST(OpenTime, IsMeasuredOnTheSteadyClock) {
  const CircuitBreaker breaker{open_for(30s)};
  const TimePoint before = std::chrono::steady_clock::now();
  breaker.try_acquire().record(Outcome::failure);
  const TimePoint reading = breaker.clock().now();
  const std::chrono::nanoseconds left = breaker.snapshot().retry_after.value();
  const TimePoint after = std::chrono::steady_clock::now();
  EXPECT_TRUE(before <= reading && reading <= after);
  EXPECT_LE(left, 30s + detail::coarse_lag);
  EXPECT_GE(left, 30s - (after - before));
}

}  // namespace
}  // namespace ballast::test
