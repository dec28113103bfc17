#include <gtest/gtest.h>

#include <array>

#include "support/event_log.hpp"
#include "support/threads.hpp"

namespace ballast::test {
namespace {

class PooledHedge : public testing::Test {
 public:
  /// The first attempt outlasts the hedge's delay, and then holds its thread until it is released.
  Work slow_first() {
    return [this](Context& context) {
      if (context.attempt() > 1) return Reply{.body = context.attempt()};
      clock.advance(10ms);
      release.wait();
      first_cancelled = context.cancelled();
      return Reply{.body = 1};
    };
  }

  Reply charge(Context& context) const {
    EXPECT_TRUE(call(payments, succeed, {.parent = &context, .idempotent = false}));
    return {};
  }

  /// Expects the pool to refuse the hedge, and the call to go on without it.
  void expect_no_hedge(const ThreadPool& narrow) {
    const EventLog log{search, {EventKind::hedging}};
    Background caller{[&] { return call_on(search, narrow, slow_first()); }};
    wait_until([&] { return narrow.snapshot().refused + narrow.snapshot().admitted == 2; });
    EXPECT_EQ(narrow.snapshot().queued, 0);
    release.open();
    EXPECT_EQ(caller.get().value().body, 1);
    EXPECT_FALSE(first_cancelled);
    EXPECT_EQ(search.snapshot().hedges, 0U);
    EXPECT_TRUE(log.events().empty());
    EXPECT_EQ(search.bulkhead()->snapshot().in_use, 0);
  }

  Gate release;
  std::atomic<bool> first_cancelled{false};
  ManualClock clock;
  Pipeline payments{{}, clock};
  Pipeline search{
      {.hedge = HedgeOptions{.after = 10ms}, .breaker = opens_after(1), .bulkhead = BulkheadOptions{}},
      clock};
  ThreadPool pool{{.threads = 2}, clock};
};

TEST_F(PooledHedge, TheLoserIsAskedToStopAndKeepsItsSlotUntilItDoes) {
  EXPECT_EQ(call_on(search, pool, slow_first()).value().body, 2);
  EXPECT_EQ(search.snapshot().hedges, 1U);
  EXPECT_EQ(search.snapshot().hedges_won, 1U);
  EXPECT_EQ(search.bulkhead()->snapshot().in_use, 1);
  EXPECT_EQ(pool.snapshot().abandoned, 1);

  release.open();
  wait_until([&] { return pool.snapshot().running == 0; });
  EXPECT_TRUE(first_cancelled);
  EXPECT_EQ(search.bulkhead()->snapshot().in_use, 0);
  EXPECT_EQ(search.breaker()->snapshot().succeeded, 1U);
  EXPECT_EQ(search.breaker()->snapshot().failed, 0U);
}

TEST_F(PooledHedge, AFullPoolCostsOnlyTheHedge) { expect_no_hedge(ThreadPool{{.threads = 1}, clock}); }

TEST_F(PooledHedge, AHedgeTakesNoPlaceInThePoolsQueue) {
  expect_no_hedge(ThreadPool{{.threads = 1, .max_queued = 4}, clock});
}

TEST_F(PooledHedge, TheWinnersStopTokenIsLeftAlone) {
  for (const int winner : {1, 2}) {
    std::array<std::stop_token, 2> tokens;
    const ThreadPool own{{.threads = 2}, clock};
    std::atomic<int> started{0};
    const Answer answer = call_on(search, own, [&](Context& context) {
      tokens.at(context.attempt() - 1) = context.cancel_token();
      if (context.attempt() == 1) clock.advance(10ms);
      ++started;
      wait_until([&] { return started == 2; });
      if (context.attempt() != winner) wait_until([&] { return context.cancelled(); });
      return Reply{.body = context.attempt()};
    });
    EXPECT_EQ(answer.value().body, winner);
    EXPECT_FALSE(tokens.at(winner - 1).stop_requested());
    EXPECT_TRUE(tokens.at(2 - winner).stop_requested());
    wait_until([&] { return own.snapshot().running == 0; });
  }
}

TEST_F(PooledHedge, TheDeadlineAbandonsBothAttempts) {
  const Work stuck = [this](Context&) {
    clock.advance(10ms);
    release.wait();
    return Reply{};
  };
  EXPECT_EQ(stopped(call_on(search, pool, stuck, {.deadline = 20ms})),
            Stopped(ErrorKind::timed_out, 2, StopReason::deadline));
  EXPECT_EQ(pool.snapshot().abandoned, 2);
  release.open();
}

TEST_F(PooledHedge, WorkThatHasMadeAnUnsafeCallGetsNoRival) {
  const Work checkout = [this](Context& context) {
    charge(context);
    clock.advance(10ms);
    // Lets the caller's thread see that the hedge is due.
    for (int i = 0; i < 1000; ++i) std::this_thread::yield();
    return Reply{};
  };
  EXPECT_EQ(call_on(search, pool, checkout).attempts(), 1);
}

TEST_F(PooledHedge, AnUnsafeCallOnThePoolKeepsAnOuterCallFromRetrying) {
  const Work checkout = [this](Context& outer) {
    EXPECT_TRUE(call_on(search, pool, [this](Context& inner) { return charge(inner); }, {.parent = &outer}));
    return fail(outer);
  };
  EXPECT_EQ(stopped(call(Retry{{}, clock}, checkout)), failed(1, StopReason::unsafe_to_repeat));
}

TEST_F(PooledHedge, APlainCallNeverOverlapsAndRepeatsOnlyAfterAFailure) {
  const Hedge hedge{{.after = 10ms}, clock};
  EXPECT_EQ(call(hedge, take(clock, 1s)).attempts(), 1);
  Script script{clock, {Verdict::failure(), Verdict::success()}};
  EXPECT_TRUE(call(hedge, script.work()));
  EXPECT_EQ(script.starts(), (Millis{1000, 1000}));
  EXPECT_EQ(hedge.snapshot().hedges, 0U);
}

}  // namespace
}  // namespace ballast::test
