#include <gtest/gtest.h>

#include <ballast/http.hpp>

namespace ballast::http {
namespace {

using namespace std::chrono_literals;

constexpr auto tuesday = std::chrono::sys_days{2026y / 3 / 3} + 9h;

std::optional<Duration> wait_for(const std::string& value) {
  return retry_after({{"retry-after", value}}, tuesday);
}

TEST(RetryAfter, ReadsSecondsAndAllThreeDateForms) {
  EXPECT_EQ(wait_for("0"), Duration{});
  for (const char* value :
       {"300", " 300\t", "Tue, 03 Mar 2026 09:05:00 GMT", "Tuesday, 03-Mar-26 09:05:00 GMT",
        "Tue Mar  3 09:05:00 2026", "Tue, 03 Mar 2026 09:04:60 GMT"}) {
    EXPECT_EQ(wait_for(value), Duration{5min}) << value;
  }
}

TEST(RetryAfter, GarbageAndPastDatesSayNothing) {
  for (const char* value :
       {"", "-1", "+5", "1.5", "5s", "5, 6", "soon", "Tue, 03 Mar 2026", "Tue, 03 Mar 2026 09:05",
        "Tue, 03 Mar 2026 09:05:00 CET", "Tue, 31 Apr 2026 09:05:00 GMT", "Tue, 03 Mar 2026 25:05:00 GMT",
        "Tue, 03 Mar 2026 09:05:00 GMT;x", "Tue, 03 Mar 2026 08:59:59 GMT"}) {
    EXPECT_EQ(wait_for(value), std::nullopt) << value;
  }
  EXPECT_EQ(retry_after({}), std::nullopt);
}

TEST(RetryAfter, ATwoDigitYearIsAtMostFiftyYearsAhead) {
  EXPECT_GT(wait_for("Tuesday, 03-Mar-76 09:00:00 GMT"), Duration{std::chrono::years{49}});
  EXPECT_EQ(wait_for("Thursday, 03-Mar-77 09:00:00 GMT"), std::nullopt);
}

TEST(RetryAfter, ADateCountsFromTheServersOwnClock) {
  const Headers headers{{"Date", "Sat, 01 Jan 2000 00:00:00 GMT"},
                        {"Retry-After", "Sat, 01 Jan 2000 00:00:07 GMT"}};
  EXPECT_EQ(retry_after(headers, tuesday), Duration{7s});
}

TEST(RetryAfter, AHugeWaitReturnsTheReplyAtOnce) {
  for (const char* value : {"61", "9223372037", "9223372036854775807", "123456789012345678901234567890",
                            "Fri, 31 Dec 9999 23:59:59 GMT"}) {
    const ManualClock clock;
    const Result result = Retry{{}, clock}.call([&] {
      return Reply{.status = 429, .headers = {{"Retry-After", value}}};
    });
    ASSERT_FALSE(result) << value;
    EXPECT_EQ(result.error().stop_reason(), StopReason::wait_too_long) << value;
    EXPECT_EQ(result.error().cause().value().status, 429);
    EXPECT_EQ(clock.now(), TimePoint{});
  }
}

}  // namespace
}  // namespace ballast::http
