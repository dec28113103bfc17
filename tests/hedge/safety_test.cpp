#include "racing.hpp"
#include "support/event_log.hpp"
#include "support/rejects.hpp"

namespace ballast::test {
namespace {

using HedgeSafety = Racing;

TEST_F(HedgeSafety, UnsafeAndOneShotCallsAreNeverHedged) {
  const Hedge hedge{two, clock};
  EXPECT_EQ(starts(hedge, {{50ms}}, {.idempotent = false}), alone);
  EXPECT_EQ(starts(hedge, {{50ms}}, {.repeatable = false}), alone);
}

TEST_F(HedgeSafety, AnUnsafeCallIsRepeatedOnlyIfItWasNeverSent) {
  const Hedge hedge{three, clock};
  EXPECT_EQ(starts(hedge, {{1ms, Verdict::failure()}}, {.idempotent = false}), alone);
  EXPECT_EQ(starts(hedge, {{1ms, Verdict::unsent()}, {50ms}}, {.idempotent = false}), (Millis{0, 1}));
}

TEST_F(HedgeSafety, WorkThatHasMadeAnUnsafeCallGetsNoRival) {
  Race race{clock, Hedge{two, clock}, {{50ms}}};
  EXPECT_TRUE(call(Pipeline{{}, clock}, succeed, {.parent = &race.oldest_context(), .idempotent = false}));
  EXPECT_EQ(race.run().starts(), alone);
}

TEST_F(HedgeSafety, OnlyOneLayerHedgesOrRetries) {
  Race outer{clock, Hedge{two, clock}, {{1s}}};
  const CallOptions nested{.parent = &outer.oldest_context()};
  EXPECT_EQ(starts(Hedge{two, clock}, {{50ms}}, nested), alone);
  EXPECT_EQ(starts(Hedge{{.after = 10ms, .when_nested = true}, clock}, {{50ms}}, nested), hedged);
  EXPECT_EQ(stopped(call(Retry{{}, clock}, fail, nested)), failed(1, StopReason::outer_retry));
}

TEST_F(HedgeSafety, LosersAreNotCountedAndGiveEverythingBack) {
  const Pipeline search{{.hedge = three, .breaker = opens_after(1), .bulkhead = BulkheadOptions{}}, clock};
  starts(search, {{50ms}, {50ms}, {1ms}});
  EXPECT_EQ(search.breaker()->snapshot().succeeded, 1U);
  EXPECT_EQ(search.breaker()->snapshot().failed, 0U);
  EXPECT_EQ(search.bulkhead()->snapshot().in_use, 0);
  EXPECT_EQ(search.snapshot().cancelled, 0U);
}

TEST_F(HedgeSafety, CountersAndEventsTellHedgesFromRetries) {
  const Hedge hedge{two, clock};
  const EventLog log{hedge};
  starts(hedge, {{50ms}, {1ms}});
  starts(hedge, {{50ms}});
  starts(hedge, {{1ms, Verdict::failure()}, {1ms}});

  const CallSnapshot counts = hedge.snapshot();
  EXPECT_EQ(counts.succeeded, 3U);
  EXPECT_EQ(counts.hedges, 2U);
  EXPECT_EQ(counts.hedges_won, 1U);
  EXPECT_EQ(counts.retries, 1U);
  ASSERT_EQ(log.kinds(), (std::vector{EventKind::hedging, EventKind::hedging, EventKind::retrying}));
  EXPECT_EQ(log.events()[0].time, TimePoint{10ms});
  EXPECT_EQ(to_string(log.events()[0]), "hedge: attempt 2 as a hedge");
}

TEST(HedgeOptionsCheck, NamesEveryFault) {
  EXPECT_TRUE(rejects<Hedge>(HedgeOptions{.after = -1ms, .max_attempts = 1, .max_share = 0},
                             {"after is", "max_attempts is 1", "max_share is 0"}));
  EXPECT_TRUE(rejects<Hedge>(HedgeOptions{.after = Percentile{95}}, {"percentile", "0.999"}));
  EXPECT_TRUE(rejects<Hedge>(HedgeOptions{.budget = TokenBudget{.max_tokens = 0}}, {"budget.max_tokens"}));
  EXPECT_TRUE(
      rejects<Pipeline>(PipelineOptions{.hedge = HedgeOptions{.max_attempts = 101}}, {"hedge.max_attempts"}));
}

TEST(HedgeOptionsCheck, APipelineTakesRetryOrHedge) {
  EXPECT_TRUE(rejects<Pipeline>(PipelineOptions{.retry = RetryOptions{}, .hedge = HedgeOptions{}},
                                {"hedge", "beside retry"}));
}

}  // namespace
}  // namespace ballast::test
