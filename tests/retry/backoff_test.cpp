#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <random>

#include "retry/backoff_schedule.hpp"
#include "support/event_log.hpp"
#include "support/work.hpp"

namespace ballast::test {
namespace {

Millis waits_of(const Backoff& backoff, int count, double uniform) {
  detail::BackoffProgress progress;
  Millis waits(count);
  for (std::int64_t& wait : waits) wait = next_wait(backoff, progress, uniform) / 1ms;
  return waits;
}

TEST(Backoff, FollowsItsFormula) {
  const auto with = [](Jitter jitter) { return Backoff{.initial = 1s, .max = 6s, .jitter = jitter}; };
  EXPECT_EQ(waits_of(with(Jitter::none), 5, 0.25), (Millis{1000, 2000, 4000, 6000, 6000}));
  EXPECT_EQ(waits_of(with(Jitter::full), 5, 0.25), (Millis{250, 500, 1000, 1500, 1500}));
  EXPECT_EQ(waits_of(with(Jitter::equal), 5, 0.25), (Millis{625, 1250, 2500, 3750, 3750}));
  EXPECT_EQ(waits_of(with(Jitter::decorrelated), 4, 0.25), (Millis{1500, 1875, 2156, 2250}));
  EXPECT_EQ(waits_of(Backoff::constant(200ms), 3, 0.25), (Millis{200, 200, 200}));
}

TEST(Backoff, IsCappedByDefault) {
  EXPECT_EQ(waits_of({.initial = 20s, .jitter = Jitter::none}, 2, 0), (Millis{20'000, 30'000}));
  EXPECT_EQ(waits_of({.initial = 50s, .jitter = Jitter::none}, 2, 0), (Millis{50'000, 50'000}));
}

TEST(Backoff, StaysWithinItsCapForEver) {
  std::mt19937_64 random{1};
  std::uniform_real_distribution<double> uniform;
  for (const Jitter jitter : {Jitter::none, Jitter::full, Jitter::equal, Jitter::decorrelated}) {
    const Backoff backoff{.initial = 2s, .max = 30s, .jitter = jitter};
    detail::BackoffProgress progress;
    for (int number = 1; number <= 2003; ++number) {
      if (number == 2001) progress.waits = std::numeric_limits<int>::max() - 1;
      const auto wait = next_wait(backoff, progress, uniform(random));
      ASSERT_GE(wait, jitter == Jitter::none && number >= 5 ? 30s : 0s) << number;
      ASSERT_LE(wait, 30s) << number;
    }
  }
}

TEST(Backoff, SaturatesWithoutACap) {
  for (const Jitter jitter : {Jitter::none, Jitter::full, Jitter::equal, Jitter::decorrelated}) {
    const Millis waits =
        waits_of({.multiplier = 10, .max = std::chrono::seconds::max(), .jitter = jitter}, 400, 0.999);
    EXPECT_TRUE(std::is_sorted(waits.begin(), waits.end()));
  }
  EXPECT_EQ(waits_of({.initial = 0s}, 2000, 0.5).back(), 0);
}

TEST(Jitter, StaysSpreadAtTheCap) {
  for (const Jitter jitter : {Jitter::full, Jitter::equal, Jitter::decorrelated}) {
    const Backoff backoff{.initial = 1s, .max = 60s, .jitter = jitter};
    int at_cap = 0;
    int in_top_quarter = 0;
    for (int draw = 0; draw < 10'000; ++draw) {
      detail::BackoffProgress progress{.waits = 11, .last = 60s};
      const auto wait = next_wait(backoff, progress, draw / 10'000.0);
      ASSERT_LE(wait, 60s);
      at_cap += wait == 60s ? 1 : 0;
      in_top_quarter += wait > 45s ? 1 : 0;
    }
    EXPECT_LT(at_cap, 100);
    EXPECT_NEAR(in_top_quarter, jitter == Jitter::equal ? 5000 : 2500, 100);
  }
}

Millis jittered_starts(std::optional<std::uint64_t> seed) {
  const ManualClock clock;
  Script script{clock, {Verdict::failure()}};
  call_times(1,
             Retry{{.max_attempts = 1001, .backoff = {.max = 1s}, .budget = NoBudget{}, .seed = seed}, clock},
             script.work());
  return script.starts();
}

TEST(Jitter, IsOnByDefaultAndRepeatsOnlyWithASeed) {
  EXPECT_EQ(jittered_starts(1), jittered_starts(1));
  EXPECT_NE(jittered_starts(1), jittered_starts(2));
  EXPECT_NE(jittered_starts({}), jittered_starts({}));
  EXPECT_NEAR(static_cast<double>(jittered_starts(1).back()), 500'000, 40'000);
}

}  // namespace
}  // namespace ballast::test
