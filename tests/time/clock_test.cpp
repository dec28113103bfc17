#include <gtest/gtest.h>

#include <stdexcept>
#include <stop_token>

#include "support/threads.hpp"
#include "support/work.hpp"

namespace ballast::test {
namespace {

TEST(SystemClock, IsNeverReachedEarly) {
  const Clock clock;
  EXPECT_FALSE(clock.is_manual());
  EXPECT_FALSE(clock.reached(detail::never));
  const TimePoint time = clock.now() + 2ms;
  wait_until([&] { return clock.reached(time); });
  EXPECT_GE(std::chrono::steady_clock::now(), time);
}

TEST(ManualClock, StartsAtZeroAndCopiesShareOneTime) {
  const ManualClock clock;
  const Clock copy = Retry{{}, clock}.clock();
  EXPECT_EQ(copy.now(), TimePoint{});
  clock.advance(10s);
  EXPECT_EQ(millis(copy), 10'000);
  EXPECT_TRUE(copy.reached(TimePoint{10s}));
  EXPECT_FALSE(copy.reached(TimePoint{10s + 1ns}));
  EXPECT_EQ(millis(ManualClock{}), 0);
}

TEST(ManualClock, NeverGoesBack) {
  const ManualClock clock;
  EXPECT_THROW(clock.advance(-1ns), std::invalid_argument);
  clock.advance(std::chrono::seconds::max());
  const TimePoint end = clock.now();
  clock.advance(1h);
  EXPECT_GT(end, TimePoint{24h * 365 * 200});
  EXPECT_GE(clock.now(), end);
}

TEST(ManualClock, SleepingAdvancesIt) {
  const ManualClock clock;
  clock.sleep_for(1h);
  EXPECT_EQ(millis(clock), 3'600'000);
  EXPECT_EQ(clock.sleepers(), 0U);
}

TEST(ManualClock, HoldsEachSleeperUntilItsOwnTime) {
  const ManualClock clock{ManualClock::Sleep::holds};
  std::jthread brief{[&] { clock.sleep_for(1s); }};
  std::jthread lengthy{[&] { clock.sleep_for(2s); }};
  clock.wait_for_sleepers(2);
  EXPECT_EQ(millis(clock), 0);

  clock.advance(1s - 1ns);
  EXPECT_EQ(clock.sleepers(), 2U);
  clock.advance(1ns);
  brief.join();
  EXPECT_EQ(clock.sleepers(), 1U);
  clock.advance(1s);
  lengthy.join();
  EXPECT_EQ(clock.sleepers(), 0U);
}

TEST(ManualClock, FiresTimeoutsInOrderEachAtItsOwnTime) {
  const ManualClock clock;
  Millis fired;
  const auto note = [&] { fired.push_back(millis(clock)); };
  const Context second{{.deadline = 2s}, clock};
  const Context first{{.deadline = 1s}, clock};
  const std::stop_callback on_second{second.stop_token(), note};
  const std::stop_callback on_first{first.stop_token(), note};
  clock.advance(10s);
  EXPECT_EQ(fired, (Millis{1000, 2000}));
  EXPECT_EQ(millis(clock), 10'000);
}

TEST(ManualClock, LosesNoAdvanceBetweenThreads) {
  const ManualClock clock;
  on_threads(4, [&] {
    for (int i = 0; i < 500; ++i) clock.advance(1ms);
  });
  EXPECT_EQ(millis(clock), 2000);
}

}  // namespace
}  // namespace ballast::test
