#include <gtest/gtest.h>

#include <limits>

#include "support/work.hpp"

namespace ballast::test {
namespace {

using std::chrono::nanoseconds;

TEST(Duration, SaturatesInsteadOfWrapping) {
  EXPECT_EQ(Duration{std::chrono::seconds::max()}.get(), nanoseconds::max());
  EXPECT_EQ(Duration{std::chrono::hours::max()}.get(), nanoseconds::max());
  EXPECT_EQ(Duration{std::chrono::duration<std::uint64_t>::max()}.get(), nanoseconds::max());
  EXPECT_LT(Duration{std::chrono::seconds::min()}, Duration{-1h});
}

TEST(Duration, RoundsUpSoThatALimitIsNeverShortened) {
  EXPECT_EQ((Duration{std::chrono::duration<int, std::pico>{1001}}), Duration{2ns});
  EXPECT_EQ(Duration{1.5s}, Duration{1500ms});
}

TEST(Duration, TakesInfinityAsForEverAndNotANumberAsInvalid) {
  using Seconds = std::chrono::duration<double>;
  EXPECT_EQ(Duration{Seconds{std::numeric_limits<double>::infinity()}}.get(), nanoseconds::max());
  EXPECT_LT(Duration{Seconds{std::numeric_limits<double>::quiet_NaN()}}, Duration{});
}

TEST(Duration, AddedToATimeSaturates) {
  EXPECT_EQ(detail::later(TimePoint{1s}, 2s), TimePoint{3s});
  EXPECT_EQ(detail::later(TimePoint{1s}, nanoseconds::max() - 1ns), detail::never);
}

}  // namespace
}  // namespace ballast::test
