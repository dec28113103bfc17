#include "loop.hpp"

namespace ballast::test {
namespace {

class Hedging : public EitherEntry {
 public:
  CircuitBreaker breaker{opens_after(5), clock};
  Bulkhead bulkhead{{}, clock};
  Pipeline pipeline{{.hedge = HedgeOptions{.after = 10ms}, .breaker = breaker, .bulkhead = bulkhead}};
};
INSTANTIATE_TEST_SUITE_P(By, Hedging, both_entries(), entry_name);

TEST_P(Hedging, AQuickAttemptGetsNoRival) {
  Dependency& server = dependency({{5ms}});
  const Pending& pending = start(Hedge{{.after = 10ms}, clock}, server.work());
  pass(5ms);
  EXPECT_EQ(pending.body(), 1);
  EXPECT_TRUE(idle());
}

TEST_P(Hedging, OnlyTheLoserIsCancelledAndItIsNotCounted) {
  for (const int winner : {1, 2}) {
    Dependency& server = dependency({{winner == 1 ? 1s : 1h}, {winner == 2 ? 1s : 1h}});
    std::vector<std::stop_token> tokens;
    const Pending& pending = start(pipeline, [&](Context& context) {
      tokens.push_back(context.stop_token());
      return server.work()(context);
    });
    pass(1010ms);
    EXPECT_EQ(pending.body(), winner);
    EXPECT_EQ(server.interrupted, std::vector{3 - winner});
    EXPECT_EQ(tokens.at(0).stop_requested(), winner != 1);
    EXPECT_EQ(tokens.at(1).stop_requested(), winner != 2);
  }
  EXPECT_EQ(breaker.snapshot().succeeded, 2U);
  EXPECT_EQ(breaker.snapshot().failed, 0U);
  EXPECT_EQ(pipeline.snapshot().hedges, 2U);
  EXPECT_EQ(pipeline.snapshot().hedges_won, 1U);
  EXPECT_EQ(pipeline.snapshot().cancelled, 0U);
}

TEST_P(Hedging, NoAttemptOutlivesTheCall) {
  Dependency& server = dependency({{.takes = 1h, .cleanup = 50ms}, {5ms}});
  const Pending& pending = start(pipeline, server.work());
  pass(60ms);
  EXPECT_FALSE(pending.done());
  EXPECT_EQ(bulkhead.snapshot().in_use, 1);
  pass(5ms);
  EXPECT_EQ(pending.body(), 2);
  EXPECT_EQ(bulkhead.snapshot().in_use, 0);
}

TEST_P(Hedging, OfTwoThatSucceedTogetherOneIsCounted) {
  const Pending& pending = start(pipeline, dependency({{20ms}, {10ms}}).work());
  pass(20ms);
  EXPECT_EQ(pending.body(), 1);
  EXPECT_EQ(breaker.snapshot().succeeded, 1U);
  EXPECT_TRUE(idle());
}

TEST_P(Hedging, AFailedHedgeLeavesTheFirstAttemptRunning) {
  const Pending& pending = start(pipeline, dependency({{50ms}, {5ms, Verdict::failure()}}).work());
  pass(50ms);
  EXPECT_EQ(pending.body(), 1);
}

TEST_P(Hedging, AnEmptyBudgetNeitherFailsNorCancels) {
  const Hedge hedge{{.after = 10ms, .budget = RatioBudget{.ratio = 0, .min_per_second = 0}}, clock};
  Dependency& server = dependency({{50ms}});
  const Pending& pending = start(hedge, server.work());
  pass(50ms);
  EXPECT_EQ(pending.body(), 1);
  EXPECT_EQ(server.starts, Millis{0});
  EXPECT_EQ(hedge.snapshot().hedges_denied, 1U);
}

TEST_P(Hedging, DoesNotWaitForAHedgeThatWillNeverStart) {
  const Hedge hedge{{.after = 100ms, .max_attempts = 3, .budget = TokenBudget{.max_tokens = 2}}, clock};
  const Pending& pending = start(hedge, dependency({{10ms, Verdict::failure()}}).work());
  pass(10ms);
  EXPECT_EQ(pending.error(), failed(1, StopReason::budget_empty));
  EXPECT_TRUE(idle());
}

TEST_P(Hedging, NeverRepeatsUnsafeWork) {
  Dependency& server = dependency({{50ms}});
  start(pipeline, server.work(), {.idempotent = false});
  pass(50ms);
  EXPECT_EQ(server.starts, Millis{0});
}

TEST_P(Hedging, TheDeadlineEndsEveryAttempt) {
  Dependency& server = dependency({{1h}});
  const Pending& pending = start(pipeline, server.work(), {.deadline = 50ms});
  pass(50ms);
  EXPECT_EQ(pending.error(), Stopped(ErrorKind::timed_out, 2, StopReason::deadline));
  EXPECT_EQ(server.interrupted.size(), 2U);
  EXPECT_TRUE(idle());
}

}  // namespace
}  // namespace ballast::test
