#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "support/event_log.hpp"
#include "support/rejects.hpp"
#include "support/threads.hpp"
#include "support/work.hpp"

namespace ballast::test {
namespace {

std::int64_t drain(const RateLimiter& limiter) {
  std::int64_t taken = 0;
  while (limiter.try_acquire()) ++taken;
  return taken;
}

TEST(RateLimiter, StartsFullAndHoldsNoMoreThanItsBurst) {
  const ManualClock clock;
  const RateLimiter limiter{{.per_second = 100, .burst = 10}, clock};
  EXPECT_EQ(drain(limiter), 10);
  clock.advance(10ms - 1ns);
  EXPECT_EQ(drain(limiter), 0);
  clock.advance(1ns);
  EXPECT_EQ(drain(limiter), 1);
  clock.advance(1h);
  EXPECT_EQ(limiter.snapshot().available, 10);
  EXPECT_EQ(drain(limiter), 10);
  EXPECT_EQ(limiter.snapshot().admitted, 21U);
  EXPECT_EQ(limiter.snapshot().refused, 4U);
}

TEST(RateLimiter, TheDefaultBurstIsOneSecondsWorthAndAtLeastOne) {
  EXPECT_EQ(drain(RateLimiter{{.per_second = 50}, ManualClock{}}), 50);
  EXPECT_EQ(drain(RateLimiter{{.per_second = 0.1}, ManualClock{}}), 1);
}

TEST(RateLimiter, IsExactAtOneAnHour) {
  const ManualClock clock;
  const RateLimiter limiter{{.per_second = 1.0 / 3600}, clock};
  for (int hour = 0; hour < 1000; ++hour) {
    ASSERT_EQ(drain(limiter), 1) << hour;
    clock.advance(1h - 1us);
    ASSERT_EQ(drain(limiter), 0) << hour;
    clock.advance(1us);
  }
}

TEST(RateLimiter, IsExactAtHundredsOfMillionsASecondHoweverOldItIs) {
  for (const std::int64_t rate : {300'000'000, 700'000'000, 999'000'000, 1'000'000'000}) {
    const ManualClock clock;
    const RateLimiter limiter{{.per_second = static_cast<double>(rate), .burst = 1000}, clock};
    for (const auto idle : {0h, 24h, 24h * 365 * 20}) {
      clock.advance(idle);
      ASSERT_EQ(drain(limiter), 1000);
      std::int64_t admitted = 0;
      for (int i = 0; i < 200; ++i) {
        clock.advance(100ns);
        admitted += drain(limiter);
      }
      EXPECT_EQ(admitted, rate / 50'000) << rate << " a second after " << idle.count() << " h";
    }
  }
}

TEST(RateLimiter, SpacesCallsEvenlyAtRatesThatDivideNoUnitOfTime) {
  for (const std::int64_t rate : {1500, 2500, 50'000}) {
    const ManualClock clock;
    const RateLimiter limiter{{.per_second = static_cast<double>(rate), .burst = 1}, clock};
    const std::int64_t offers_a_second = 2 * rate;
    std::int64_t admitted = 0;
    for (std::int64_t offer = 1; offer <= 10 * offers_a_second; ++offer) {
      admitted += limiter.try_acquire() ? 1 : 0;
      clock.advance(TimePoint{(offer * 1'000'000'000ns + (offers_a_second - 1) * 1ns) / offers_a_second} -
                    clock.now());
    }
    EXPECT_LE(std::abs(admitted - 10 * rate), 1) << admitted << " at " << rate << " a second";
  }
}

TEST(RateLimiter, IsExactUnderThreads) {
  const ManualClock clock;
  const RateLimiter limiter{{.per_second = 1000, .burst = 5000}, clock};
  std::atomic<std::int64_t> admitted{0};
  on_threads(8, [&] { admitted += drain(limiter); });
  EXPECT_EQ(admitted, 5000);
  on_threads(8, [&] {
    for (int i = 0; i < 200; ++i) {
      clock.advance(1500us);
      admitted += drain(limiter);
    }
  });
  EXPECT_EQ(admitted, 7400);
  EXPECT_EQ(limiter.snapshot().admitted, 7400U);
  EXPECT_EQ(limiter.snapshot().refused, 1608U);
}

TEST(RateLimiter, ARefusalNamesItAndSaysWhenToTryAgain) {
  const ManualClock clock;
  const RateLimiter limiter{{.name = "mail", .per_second = 1}, clock};
  const EventLog log{limiter};
  EXPECT_TRUE(call(limiter, succeed));
  clock.advance(300ms);
  const Answer refused = call(limiter, succeed);
  EXPECT_EQ(stopped(refused), turned_away(ErrorKind::rate_limited));
  EXPECT_EQ(refused.error().policy(), "mail");
  EXPECT_EQ(refused.error().retry_after(), 700ms);
  ASSERT_EQ(log.kinds(), std::vector{EventKind::refused});
  EXPECT_EQ(log.events()[0].error, ErrorKind::rate_limited);
}

TEST(RateLimiter, RejectsImpossibleOptions) {
  for (const double rate : {0.0, -1.0, 2e9, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_TRUE(rejects<RateLimiter>(RateLimiterOptions{.per_second = rate}, {"per_second"})) << rate;
  }
  EXPECT_TRUE(rejects<RateLimiter>(RateLimiterOptions{.per_second = 1, .burst = 0, .max_wait = -1s},
                                   {"burst", "max_wait"}));
}

}  // namespace
}  // namespace ballast::test
