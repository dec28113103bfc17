#include <gtest/gtest.h>

#include <stdexcept>
#include <system_error>

#include "support/event_log.hpp"
#include "support/rejects.hpp"
#include "support/threads.hpp"
#include "support/work.hpp"

namespace ballast::test {
namespace {

class TimingOut : public testing::Test {
 public:
  ManualClock clock;
  Timeout timeout{2s, clock};
  Pipeline pipeline{{.retry = plain_retry(3), .breaker = opens_after(9), .timeout = 2s}, clock};
};

TEST_F(TimingOut, WorkRunsOnTheCallersThreadAndSeesItsLimit) {
  clock.advance(1h);
  EXPECT_TRUE(timeout.call([caller = std::this_thread::get_id()](Context& context) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(context.remaining(), 2s);
  }));
}

TEST_F(TimingOut, WorkThatGivesUpHasTimedOutWhateverItReturns) {
  const EventLog log{timeout};
  const Answer result = call(timeout, hang(clock));
  EXPECT_EQ(result.error().kind(), ErrorKind::timed_out);
  EXPECT_TRUE(result.error().may_have_run());
  EXPECT_EQ(timeout.snapshot().timed_out, 1U);
  EXPECT_EQ(timeout.snapshot().attempt_timeouts, 1U);
  EXPECT_EQ(log.kinds(), (std::vector{EventKind::timed_out, EventKind::call_failed}));
}

TEST_F(TimingOut, WorkThatGivesUpAndThrowsKeepsItsExceptionInTheError) {
  const Answer result = call(timeout, [&](Context& context) -> Reply {
    hang(clock)(context);
    throw std::runtime_error{"aborted"};
  });
  EXPECT_EQ(result.error().kind(), ErrorKind::timed_out);
  EXPECT_THROW(std::rethrow_exception(result.error().exception()), std::runtime_error);
}

TEST_F(TimingOut, WorkThatGivesUpALittleEarlyHasTimedOutToo) {
  const Answer result = call(timeout, [&](Context& context) {
    clock.advance(1999ms);
    context.give_up();
    return Reply{};
  });
  EXPECT_EQ(result.error().kind(), ErrorKind::timed_out);
}

TEST_F(TimingOut, AReturnedTimeoutIsOursOnlyOnceTheLimitHasPassed) {
  EXPECT_EQ(call(timeout, take(clock, 1s, Verdict::gave_up())).error().kind(), ErrorKind::failed);
  EXPECT_EQ(call(timeout, take(clock, 2s, Verdict::gave_up())).error().kind(), ErrorKind::timed_out);
}

TEST_F(TimingOut, IsAFailureAndEachRetryGetsAFreshLimit) {
  EXPECT_EQ(stopped(call(pipeline, hang(clock))),
            Stopped(ErrorKind::timed_out, 3, StopReason::attempts_used));
  EXPECT_EQ(millis(clock), 6200);
  EXPECT_EQ(pipeline.breaker()->snapshot().failed, 3U);
  EXPECT_EQ(pipeline.snapshot().attempt_timeouts, 3U);
}

TEST_F(TimingOut, UnsafeWorkIsNotRepeated) {
  const Answer result = call(pipeline, hang(clock), {.idempotent = false});
  EXPECT_EQ(stopped(result), Stopped(ErrorKind::timed_out, 1, StopReason::unsafe_to_repeat));
  EXPECT_TRUE(result.error().may_have_run());
}

TEST_F(TimingOut, AnAnswerJustInTimeIsNotLate) {
  EXPECT_FALSE(call(pipeline, take(clock, 2s - 1ns)).late());
  EXPECT_EQ(pipeline.breaker()->snapshot().succeeded, 1U);
}

TEST_F(TimingOut, ALateValueIsReturnedButCountsAsAFailure) {
  const Answer result = call(pipeline, take(clock, 3s));
  EXPECT_TRUE(result);
  EXPECT_TRUE(result.late());
  EXPECT_EQ(result.attempts(), 1);
  EXPECT_EQ(pipeline.breaker()->snapshot().failed, 1U);
}

TEST_F(TimingOut, ALateErrorIsReturnedAndNeverRetried) {
  const Answer result = call(pipeline, take(clock, 3s, Verdict::failure()));
  EXPECT_EQ(stopped(result), failed(1, StopReason::late));
  EXPECT_TRUE(result.late());
}

TEST_F(TimingOut, TheLongestDurationMeansNoLimit) {
  constexpr auto for_ever = std::chrono::seconds::max();
  clock.advance(1h);
  const Pipeline patient{{.deadline = for_ever, .breaker = BreakerOptions{}, .timeout = for_ever}, clock};
  const Answer result = call(patient, take(clock, 1000h), {.deadline = for_ever});
  EXPECT_TRUE(result);
  EXPECT_FALSE(result.late());
}

TEST(Timeout, StopsTheTokenOnTheSystemClockAndNeverEarly) {
  const TimePoint start = Clock{}.now();
  const Answer result = call(Timeout{5ms}, [](Context& context) {
    Gate stopped;
    const std::stop_callback on_stop{context.stop_token(), [&] { stopped.open(); }};
    stopped.wait();
    context.give_up();
    return Reply{};
  });
  EXPECT_GE(Clock{}.now() - start, 5ms);
  EXPECT_EQ(result.error().kind(), ErrorKind::timed_out);
}

TEST(Timeout, RejectsALimitThatIsNotPositive) {
  EXPECT_TRUE(rejects<Timeout>(Duration{0s}, {"timeout", "above 0"}));
  EXPECT_TRUE(rejects<Timeout>(Duration{-1s}, {"timeout", "-1s"}));
}

}  // namespace
}  // namespace ballast::test
