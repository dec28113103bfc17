// The spellings that users rely on, written from outside the namespace with the one public header.
#include <gtest/gtest.h>

#include <ballast/ballast.hpp>
#include <stdexcept>

namespace {

using namespace std::chrono_literals;

TEST(Usage, APipeline) {
  ballast::Pipeline payments{{
      .name = "payments",
      .deadline = 5s,
      .retry = ballast::RetryOptions{.max_attempts = 3},
      .breaker = ballast::BreakerOptions{},
      .bulkhead = ballast::BulkheadOptions{.max_concurrent = 64},
      .timeout = 2s,
  }};

  auto quote = payments.call([&](ballast::Context& context) { return context.remaining(); });
  ASSERT_TRUE(quote);
  EXPECT_LE(*quote, 2s);

  ballast::Context request_context;
  std::stop_token stop_token;
  auto receipt =
      payments.call({.parent = &request_context, .deadline = 1s, .stop = stop_token, .idempotent = false},
                    [&](ballast::Context& context) {
                      EXPECT_LE(context.remaining(), 1s);
                      return std::make_error_code(std::errc::connection_reset);
                    });
  EXPECT_TRUE(!receipt && receipt.error().may_have_run());
  EXPECT_EQ(receipt.error().kind(), ballast::ErrorKind::failed);
  EXPECT_EQ(receipt.attempts(), 1);
}

TEST(Usage, PoliciesAlone) {
  ballast::ManualClock clock;
  ballast::CircuitBreaker breaker{{
                                      .trip = ballast::FailureRate{.window = ballast::LastCalls{100},
                                                                   .minimum_calls = 20,
                                                                   .threshold = 0.5,
                                                                   .slow_after = 2s,
                                                                   .slow_threshold = 1.0},
                                      .open_for = 10s,
                                      .probes = 3,
                                      .probe_rule = ballast::ProbeRule::all_succeed,
                                  },
                                  clock};

  auto result = breaker.call([] { return 42; });
  EXPECT_EQ(*result, 42);
  for (int i = 0; i < 19; ++i) {
    if (ballast::Permit permit = breaker.try_acquire()) permit.record(ballast::Outcome::failure);
  }
  clock.advance(10s);
  breaker.state();
  EXPECT_EQ(breaker.state(), ballast::State::half_open);

  ballast::RateLimiter limiter{{.per_second = 100, .burst = 10}, clock};
  int sent = 0;
  for (int i = 0; i < 20; ++i) {
    if (limiter.try_acquire()) ++sent;
  }
  EXPECT_EQ(sent, 10);
}

}  // namespace
