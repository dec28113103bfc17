#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>

#include "loop.hpp"
#include "support/threads.hpp"

namespace ballast::test {
namespace {

class Policies : public EitherEntry {};
INSTANTIATE_TEST_SUITE_P(By, Policies, both_entries(), entry_name);

TEST_P(Policies, ABreakerOpensRefusesAndRecovers) {
  const CircuitBreaker breaker{opens_after(2, 100ms), clock};
  Dependency& server = dependency({{0ms, Verdict::failure()}, {0ms, Verdict::failure()}, {10ms}});
  for (int i = 0; i < 2; ++i) EXPECT_EQ(start(breaker, server.work()).error()->kind, ErrorKind::failed);
  EXPECT_EQ(start(breaker, server.work()).error(), turned_away(ErrorKind::circuit_open));
  pass(100ms);
  const Pending& probe = start(breaker, server.work());
  EXPECT_EQ(start(breaker, server.work()).error(), turned_away(ErrorKind::circuit_open));
  pass(10ms);
  EXPECT_EQ(probe.body(), 3);
  EXPECT_EQ(breaker.state(), State::closed);
}

TEST_P(Policies, ARetryWaitsWithoutHoldingTheThread) {
  const Retry retry{plain_retry(3), clock};
  Dependency& server = dependency({{0ms, Verdict::failure()}, {0ms, Verdict::failure()}, {}});
  const Pending& pending = start(retry, server.work());
  EXPECT_EQ(clock.sleepers(), 1U);
  pass(200ms);
  EXPECT_EQ(server.starts, (Millis{0, 100, 200}));
  EXPECT_EQ(pending.body(), 3);
  EXPECT_TRUE(idle());
}

TEST_P(Policies, AClockThatSleepingAdvancesNeedsOnlyRun) {
  const ManualClock quick;
  Dependency server{quick, {{1h, Verdict::failure()}, {1h}}};
  const Pending& pending = start(Retry{plain_retry(2, 1min), quick}, server.work());
  EXPECT_EQ(pending.body(), 2);
  EXPECT_EQ(quick.now().time_since_epoch(), 121min);
}

TEST_P(Policies, ARateLimiterSpacesCallsAndRefusesTheRest) {
  const RateLimiter limiter{{.per_second = 10, .burst = 1, .max_wait = 200ms}, clock};
  Dependency& server = dependency({{}});
  for (int i = 0; i < 3; ++i) start(limiter, server.work());
  EXPECT_EQ(start(limiter, server.work()).error(), turned_away(ErrorKind::rate_limited));
  pass(200ms);
  EXPECT_EQ(server.starts, (Millis{0, 100, 200}));
}

TEST_P(Policies, ABulkheadServesItsQueueInOrder) {
  const Bulkhead bulkhead{{.max_concurrent = 1, .max_queued = 2}, clock};
  Dependency& server = dependency({{10ms}});
  start(bulkhead, server.work());
  const Pending& second = start(bulkhead, server.work());
  const Pending& third = start(bulkhead, server.work());
  EXPECT_EQ(start(bulkhead, server.work()).error(), turned_away(ErrorKind::bulkhead_full));
  pass(30ms);
  EXPECT_EQ(second.ended_at, 20);
  EXPECT_EQ(third.ended_at, 30);
  EXPECT_TRUE(idle());
}

TEST_P(Policies, NoPermitGoesToAWaiterWhoHasLeft) {
  const Bulkhead bulkhead{{.max_concurrent = 8, .max_queued = 8, .max_wait = 10ms}, clock};
  for (const ErrorKind ending : {ErrorKind::bulkhead_full, ErrorKind::cancelled}) {
    Dependency& server = dependency({{20ms}});
    std::vector<Pending*> calls(16);
    for (Pending*& pending : calls) pending = &start(bulkhead, server.work());
    calls.erase(calls.begin(), calls.begin() + 8);
    for (Pending* waiter : calls) {
      if (ending == ErrorKind::cancelled) waiter->signal.emit(net::cancellation_type::terminal);
    }
    pass(20ms);
    for (const Pending* waiter : calls) EXPECT_EQ(waiter->error(), turned_away(ending));
    for (int i = 0; i < 8; ++i) start(bulkhead, server.work());
    EXPECT_EQ(server.running, 8);
    EXPECT_EQ(server.starts.size(), 16U);
    EXPECT_EQ(bulkhead.snapshot().queued, 0);
    pass(20ms);
  }
}

TEST_P(Policies, ATimeoutEndsTheOperationAndNeverEarly) {
  Dependency& server = dependency({{1h}});
  const Pending& pending = start(Timeout{1s, clock}, server.work());
  clock.advance(1s - 1ns);
  poll();
  EXPECT_EQ(server.running, 1);
  clock.advance(1ns);
  EXPECT_TRUE(idle());
  EXPECT_EQ(pending.error()->kind, ErrorKind::timed_out);
  EXPECT_TRUE(pending.answer->error().may_have_run());
  EXPECT_EQ(server.interrupted, std::vector{1});
}

TEST_P(Policies, OnTheSystemClockATimeoutEndsARealOperation) {
  const Pipeline pipeline{{.retry = plain_retry(2, 1ms), .timeout = 1ms}};
  net::steady_timer endless{*io, TimePoint::max()};
  const Pending& pending = start(pipeline, [&](Context& /*context*/) -> net::awaitable<Reply> {
    co_await endless.async_wait(net::use_awaitable);
    co_return Reply{};
  });
  io->restart();
  io->run();
  EXPECT_EQ(pending.error(), Stopped(ErrorKind::timed_out, 2, StopReason::attempts_used));
}

TEST_P(Policies, TimedOutWorkKeepsItsPermitUntilItEnds) {
  const Pipeline pipeline{{.bulkhead = BulkheadOptions{.max_concurrent = 2}, .timeout = 100ms}, clock};
  Dependency& server = dependency({{.takes = 1h, .cleanup = 900ms}});
  for (int i = 0; i < 40; ++i) {
    start(pipeline, server.work());
    EXPECT_LE(server.running, 2);
    pass(50ms);
  }
  EXPECT_EQ(server.starts, (Millis{0, 50, 1000, 1050}));
  EXPECT_EQ(server.interrupted, (std::vector{1, 2, 3, 4}));
}

TEST_P(Policies, ACallThatTimesOutInTheQueueNeverStarts) {
  const Bulkhead bulkhead{{.max_concurrent = 1, .max_queued = 1, .max_wait = 1h}, clock};
  Dependency& server = dependency({{5s}});
  start(bulkhead, server.work());
  const Pending& second = start(bulkhead, server.work(), {.deadline = 1s});
  pass(10s);
  EXPECT_EQ(second.error(), turned_away(ErrorKind::timed_out));
  EXPECT_EQ(second.ended_at, 1000);
  EXPECT_EQ(server.starts.size(), 1U);
}

TEST_P(Policies, ANestedCallEndsWithTheAttemptAroundIt) {
  const Bulkhead inner{{}, clock};
  Dependency& server = dependency({{1h}});
  const Pending& pending = start(Timeout{100ms, clock}, [&](Context& context) -> net::awaitable<Reply> {
    const CallOptions options{.parent = &context};
    co_return (co_await co_call(inner, options, server.work())).value();
  });
  pass(100ms);
  EXPECT_EQ(pending.error()->kind, ErrorKind::timed_out);
  EXPECT_EQ(inner.snapshot().in_use, 0);
  EXPECT_TRUE(idle());
}

TEST_P(Policies, EveryAttemptStaysOnTheCallersStrand) {
  const auto strand = net::make_strand(*io);
  std::vector<bool> on_strand;
  const AsyncWork work = [&](Context& /*context*/) -> net::awaitable<Reply> {
    co_await co_sleep(clock, 5ms);
    on_strand.push_back(strand.running_in_this_thread());
    co_return Reply{Verdict::failure()};
  };
  launch(GetParam(), strand, Retry{plain_retry(2, 5ms), clock}, work, {}, {},
         [&](auto&&... /*outcome*/) { on_strand.push_back(strand.running_in_this_thread()); });
  pass(50ms);
  EXPECT_EQ(on_strand, std::vector(3, true));
}

TEST_P(Policies, BlockingCallersShareTheBreakerAndTheBudget) {
  const RetryBudget budget{TokenBudget{.max_tokens = 4}, clock};
  const Pipeline pipeline{
      {.retry = RetryOptions{.max_attempts = 2, .backoff = Backoff::constant(0ms), .budget = budget},
       .breaker = opens_after(3)},
      clock};
  Dependency& server = dependency({{0ms, Verdict::failure()}});
  EXPECT_EQ(call(pipeline, fail).attempts(), 2);
  EXPECT_EQ(start(pipeline, server.work()).error()->attempts, 1);
  EXPECT_EQ(stopped(call(pipeline, succeed)), turned_away(ErrorKind::circuit_open));
  pipeline.breaker()->reset();
  EXPECT_EQ(start(pipeline, server.work()).error(), failed(1, StopReason::budget_empty));
}

TEST_P(Policies, BlockingCallersShareTheQueue) {
  const Bulkhead bulkhead{{.max_concurrent = 1, .max_queued = 2}, clock};
  Dependency& server = dependency({{10ms}});
  start(bulkhead, server.work());
  Gate finish;
  Background blocking{[&] {
    return call(bulkhead, [&](Context& /*context*/) {
      finish.wait();
      return Reply{};
    });
  }};
  wait_until([&] { return bulkhead.snapshot().queued == 1; });
  const Pending& last = start(bulkhead, server.work());
  pass(20ms);
  EXPECT_EQ(server.starts, Millis{0});
  finish.open();
  EXPECT_TRUE(blocking.get());
  poll();
  pass(10ms);
  EXPECT_EQ(last.ended_at, 30);
}

}  // namespace
}  // namespace ballast::test
