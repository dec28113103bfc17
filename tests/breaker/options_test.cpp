#include <limits>

#include "breaker/play.hpp"
#include "support/rejects.hpp"

namespace ballast::test {
namespace {

TEST(BreakerOptionErrors, NameTheOptionAndWhatIsAllowed) {
  struct Row {
    BreakerOptions options;
    const char* option;
    const char* allowed;
  };
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  const std::vector<Row> rows{
      {{.name = std::string(1025, 'x')}, "name", "at most 1024"},
      {{.trip = ConsecutiveFailures{0}}, "count", "at least 1"},
      {{.trip = ConsecutiveFailures{-1}}, "count", "at least 1"},
      {{.trip = FailureRate{.window = LastCalls{0}}}, "window", "1 to 10000000"},
      {{.trip = FailureRate{.window = LastCalls{10'000'001}}}, "window", "1 to 10000000"},
      {{.trip = FailureRate{.window = LastSeconds{-1}}}, "window", "1 to 86400"},
      {{.trip = FailureRate{.window = LastSeconds{86'401}}}, "window", "1 to 86400"},
      {{.trip = FailureRate{.minimum_calls = 0}}, "minimum_calls", "at least 1"},
      {{.trip = FailureRate{.window = LastCalls{10}, .minimum_calls = 11}}, "minimum_calls", "10 calls"},
      {{.trip = FailureRate{.threshold = 0}}, "threshold", "above 0"},
      {{.trip = FailureRate{.threshold = 50}}, "threshold", "at most 1"},
      {{.trip = FailureRate{.threshold = not_a_number}}, "threshold", "at most 1"},
      {{.trip = FailureRate{.slow_after = -1s}}, "slow_after", "above 0"},
      {{.trip = FailureRate{.slow_after = 1s, .slow_threshold = 0}}, "slow_threshold", "above 0"},
      {{.trip = FailureRate{.slow_after = 1s, .slow_threshold = 1.5}}, "slow_threshold", "at most 1"},
      {{.trip = FailureRate{.slow_threshold = 0.5}}, "slow_threshold", "slow_after"},
      {{.trip = ConsecutiveFailures{3}, .probe_rule = ProbeRule::failure_rate}, "probe_rule", "all_succeed"},
      {{.open_for = 0s}, "open_for", "above 0"},
      {{.open_for = -1s}, "open_for", "above 0"},
      {{.open_for = Backoff{.initial = -1s}}, "open_for.initial", "must be"},
      {{.open_for = Backoff{.multiplier = 0.5}}, "open_for.multiplier", "at least 1"},
      {{.open_for = Backoff{.initial = 2s, .max = 1s}}, "open_for.max", "2s"},
      {{.probes = 0}, "probes", "1 to 10000"},
      {{.probes = 10'001}, "probes", "1 to 10000"},
      {{.max_probe_wait = 0s}, "max_probe_wait", "above 0"},
      {{.hang_after = -1s}, "hang_after", "above 0"},
  };
  for (const Row& row : rows) EXPECT_TRUE(rejects<CircuitBreaker>(row.options, {row.option, row.allowed}));
}

TEST(BreakerOptionErrors, ComeTogetherUnderTheBreakersName) {
  const BreakerOptions options{.name = "stock", .trip = FailureRate{.threshold = 2}, .probes = 0};
  EXPECT_TRUE(rejects<CircuitBreaker>(options, {"stock", "threshold", "probes"}));
}

TEST(BreakerOptionErrors, SpareTheEndsOfEachRange) {
  constexpr auto for_ever = std::chrono::seconds::max();
  const std::vector<BreakerOptions> extremes{
      {.name = std::string(1024, 'x'), .trip = ConsecutiveFailures{std::numeric_limits<int>::max()}},
      {.trip = FailureRate{.window = LastCalls{10'000'000}, .threshold = 1}, .probes = 10'000},
      {.trip = FailureRate{.window = LastSeconds{86'400}, .minimum_calls = 1'000'000, .threshold = 1e-9}},
      {.trip = FailureRate{.slow_after = for_ever}, .max_probe_wait = for_ever, .hang_after = for_ever},
  };
  for (const BreakerOptions& options : extremes) {
    const Rig rig{options};
    rig.play("sf.Ss");
    EXPECT_EQ(rig.breaker.snapshot().succeeded, 3U);
  }
}

TEST(Preset, HystrixNeedsHalfOfTwentyCallsInTenSecondsAndOneProbe) {
  const Rig rig{BreakerOptions::hystrix()};
  rig.play(times(19, "f") + times(10, ".") + times(11, "s") + times(9, ".") + times(11, "f") + "r");
  EXPECT_EQ(rig.wait_out(), 5s);
  rig.play("s" + times(20, "f") + "r");
}

TEST(Preset, Resilience4jNeedsHalfOfAHundredCallsAndJudgesTenProbesByRate) {
  const Rig rig{BreakerOptions::resilience4j()};
  rig.play(times(100, "f") + "r");
  EXPECT_EQ(rig.wait_out(), 60s);
  rig.play("fffffsssssr");
  EXPECT_EQ(rig.wait_out(), 60s);
  rig.play("ffffssssss" + times(200, "s") + times(50, "f") + "r");
}

TEST(Preset, Resilience4jOpensWhenEveryCallTakesOverAMinute) {
  const Rig rig{BreakerOptions::resilience4j()};
  for (int call = 0; call <= 100; ++call) {
    Permit permit = rig.start();
    rig.clock.advance(call == 0 ? 60'000ms : 60'001ms);
    permit.record(Outcome::success);
  }
  EXPECT_EQ(rig.state(), State::open);
}

}  // namespace
}  // namespace ballast::test
