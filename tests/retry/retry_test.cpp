#include <gtest/gtest.h>

#include <limits>

#include "support/event_log.hpp"
#include "support/rejects.hpp"
#include "support/threads.hpp"
#include "support/work.hpp"

namespace ballast::test {
namespace {

class Retrying : public testing::Test {
 public:
  ManualClock clock;
  Retry doubling{
      {.max_attempts = 5, .backoff = {.initial = 1s, .jitter = Jitter::none}, .budget = NoBudget{}}, clock};
};

TEST_F(Retrying, StopsAtTheFirstSuccess) {
  Script script{clock, {Verdict::failure(), Verdict::failure(), Verdict::success()}};
  EXPECT_EQ(call(doubling, script.work()).attempts(), 3);
  EXPECT_EQ(script.starts(), (Millis{0, 1000, 3000}));
  EXPECT_EQ(doubling.snapshot().retries, 2U);
  EXPECT_EQ(doubling.snapshot().succeeded, 1U);
}

TEST_F(Retrying, DoesNotWaitAfterTheLastAttempt) {
  EXPECT_EQ(stopped(call(doubling, fail)), failed(5, StopReason::attempts_used));
  EXPECT_EQ(millis(clock), 15'000);
}

TEST_F(Retrying, StopsWhenAnotherAttemptCannotHelp) {
  Script script{clock, {Verdict::failure(), Verdict::permanent()}};
  EXPECT_EQ(stopped(call(doubling, script.work())), failed(2, StopReason::not_retryable));
}

TEST_F(Retrying, NeverSleepsPastTheDeadline) {
  Script script{clock, {Verdict::failure()}};
  EXPECT_EQ(stopped(call(doubling, script.work(), {.deadline = 5s})), failed(3, StopReason::deadline));
  EXPECT_EQ(script.starts(), (Millis{0, 1000, 3000}));
  EXPECT_EQ(millis(clock), 3000);
}

TEST_F(Retrying, MakesNoAttemptThatTheDeadlineCannotFit) {
  const Retry retry{{.backoff = Backoff::constant(1s), .min_time_left = 500ms}, clock};
  EXPECT_EQ(call(retry, fail, {.deadline = 1500ms}).attempts(), 2);
  EXPECT_EQ(call(retry, fail, {.deadline = 1500ms - 1ns}).attempts(), 1);
}

TEST_F(Retrying, ARequestedWaitReplacesTheBackoffAndRestartsIt) {
  Script script{clock,
                {Verdict::failure(), Verdict::failure().wait(60s), Verdict::failure(),
                 Verdict::failure().wait(-5s), Verdict::success()}};
  EXPECT_TRUE(call(doubling, script.work()));
  EXPECT_EQ(script.starts(), (Millis{0, 1000, 61'000, 62'000, 62'000}));
}

TEST_F(Retrying, ARequestedWaitThatIsTooLongEndsTheCallAtOnce) {
  for (const Duration wait : {Duration{60s + 1ns}, Duration{9'223'372'037s},
                              Duration{std::chrono::seconds::max()}, Duration{1e30s}}) {
    const Answer result = call(doubling, answer(Verdict::failure().wait(wait)));
    EXPECT_EQ(stopped(result), failed(1, StopReason::wait_too_long));
    EXPECT_EQ(result.error().retry_after(), wait.get());
  }
  EXPECT_EQ(stopped(call(doubling, answer(Verdict::failure().wait(9s)), {.deadline = 5s})),
            failed(1, StopReason::deadline));
  EXPECT_EQ(millis(clock), 0);
}

TEST_F(Retrying, ARequestedWaitCausesNoRetryByItself) {
  EXPECT_EQ(call(doubling, answer(Verdict::permanent().wait(1s))).attempts(), 1);
  EXPECT_EQ(call(doubling, answer(Verdict::failure().wait(1s))).attempts(), 5);
}

TEST_F(Retrying, UnsafeWorkIsRepeatedOnlyWhileNothingWasSent) {
  Script script{clock, {Verdict::unsent(), Verdict::failure()}};
  const Answer result = call(doubling, script.work(), {.idempotent = false});
  EXPECT_EQ(stopped(result), failed(2, StopReason::unsafe_to_repeat));
  EXPECT_TRUE(result.error().may_have_run());
}

TEST_F(Retrying, MayHaveRunCoversEveryAttempt) {
  EXPECT_FALSE(call(doubling, answer(Verdict::unsent())).error().may_have_run());
  Script script{clock, {Verdict::unsent(), Verdict::failure(), Verdict::unsent()}};
  EXPECT_TRUE(call(doubling, script.work()).error().may_have_run());
}

TEST_F(Retrying, WorkThatCannotBeRepeatedRunsOnce) {
  EXPECT_EQ(call(doubling, answer(Verdict::unsent()), {.repeatable = false}).attempts(), 1);
}

TEST_F(Retrying, AnnouncesEachRetryAndTheEnd) {
  const EventLog log{doubling};
  call_times(1, doubling, fail, {.deadline = 5s});
  ASSERT_EQ(log.kinds(), (std::vector{EventKind::retrying, EventKind::retrying, EventKind::call_failed}));
  EXPECT_EQ(log.events()[1].attempt, 3);
  EXPECT_EQ(log.events()[1].delay, 2s);
  EXPECT_EQ(log.events()[1].time, TimePoint{1s});
  EXPECT_EQ(log.events()[2].attempt, 3);
  EXPECT_EQ(log.events()[2].stop_reason, StopReason::deadline);
}

TEST(Retry, CancellationEndsTheBackoffAtOnce) {
  const ManualClock clock{ManualClock::Sleep::holds};
  const Retry retry{plain_retry(3, 60s), clock};
  std::stop_source source;
  Background caller{[&] { return call(retry, fail, {.stop = source.get_token()}); }};
  clock.wait_for_sleepers(1);
  clock.advance(100ms);
  source.request_stop();
  EXPECT_EQ(stopped(caller.get()), Stopped(ErrorKind::cancelled, 1, StopReason::cancelled));
  EXPECT_TRUE(caller.get().error().may_have_run());
  EXPECT_EQ(millis(clock), 100);
  EXPECT_EQ(clock.sleepers(), 0U);
  EXPECT_EQ(retry.snapshot().retries, 0U);
}

TEST(Retry, ABackoffThatWouldNeverEndIsNotBegun) {
  EXPECT_EQ(stopped(call(Retry{plain_retry(2, std::chrono::seconds::max())}, fail)),
            failed(1, StopReason::deadline));
}

TEST(Retry, AParentsCancellationEndsALongBackoffOnTheSystemClock) {
  const Retry retry{plain_retry(2, 24h * 365 * 250)};
  std::stop_source source;
  const Context parent{{.stop = source.get_token()}};
  Gate waiting;
  const Subscription watch = retry.subscribe([&](const Event&) { waiting.open(); });
  Background caller{[&] { return call(retry, fail, {.parent = &parent}); }};
  waiting.wait();
  source.request_stop();
  EXPECT_EQ(stopped(caller.get()), Stopped(ErrorKind::cancelled, 1, StopReason::cancelled));
}

TEST(Retry, RejectsImpossibleOptions) {
  const double not_a_number = std::numeric_limits<double>::quiet_NaN();
  EXPECT_TRUE(rejects<Retry>(RetryOptions{.max_attempts = 0}, {"max_attempts", "at least 1"}));
  EXPECT_TRUE(rejects<Retry>(RetryOptions{.backoff = {.initial = -1s, .multiplier = not_a_number}},
                             {"backoff.initial", "backoff.multiplier"}));
  EXPECT_TRUE(rejects<Retry>(RetryOptions{.backoff = {.initial = 2s, .max = 1s}}, {"backoff.max", "2s"}));
  EXPECT_TRUE(rejects<Retry>(RetryOptions{.max_requested_wait = -1s, .min_time_left = -1s},
                             {"max_requested_wait", "min_time_left"}));
  EXPECT_TRUE(rejects<Retry>(RetryOptions{.budget = TokenBudget{0, 0}}, {"max_tokens", "token_ratio"}));
  EXPECT_TRUE(rejects<RetryBudget>(ActiveShareBudget{20, -1}, {"share", "min_retries"}));
  EXPECT_TRUE(rejects<RetryBudget>(RatioBudget{-1, -1, 0s}, {"ratio", "min_per_second", "window"}));
}

}  // namespace
}  // namespace ballast::test
