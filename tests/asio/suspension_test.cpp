// Cancels or destroys a call at each point where it can be suspended.
#include <memory>
#include <tuple>

#include "loop.hpp"

namespace ballast::test {
namespace {

/// Where a call is left waiting, 10 ms after it started.
struct Point {
  std::string name;
  PipelineOptions options;
  std::vector<Act> acts;
  int attempts;
  bool slots_taken = false;
};

std::vector<Point> points() {
  const Act endless{1h};
  const Act failure{0ms, Verdict::failure()};
  const RateLimiterOptions scarce{.per_second = 0.1, .burst = 1, .max_wait = 1min};
  return {
      {"work", {}, {endless}, 1},
      {"timed_work", {.timeout = 1min}, {endless}, 1},
      {"retried_work", {.retry = plain_retry(3, 5ms)}, {failure, endless}, 2},
      {"backoff", {.retry = plain_retry(3, 1min)}, {failure}, 1},
      {"rate_wait", {.retry = plain_retry(3, 5ms), .rate_limit = scarce}, {failure}, 1},
      {"queue", {}, {endless}, 0, true},
      {"hedge_delay", {.hedge = HedgeOptions{.after = 1min}}, {endless}, 1},
      {"hedged_work", {.hedge = HedgeOptions{.after = 5ms}}, {endless}, 2},
  };
}

using EntryAndPoint = std::tuple<Entry, Point>;

void PrintTo(const Point& point, std::ostream* out) { *out << point.name; }

std::string point_name(const testing::TestParamInfo<EntryAndPoint>& info) {
  return name_of(std::get<Entry>(info.param)) + "_in_" + std::get<Point>(info.param).name;
}

class Suspended : public testing::TestWithParam<EntryAndPoint>, public Loop {
 public:
  Pending& suspend(const CallOptions& options = {}) {
    while (point.slots_taken && taken.size() < 2) taken.push_back(bulkhead.try_acquire());
    const AsyncWork work = [this, kept = captured](Context& context) { return server.work()(context); };
    Pending& pending = start_by(std::get<Entry>(GetParam()), pipeline, work, options);
    pass(10ms);
    EXPECT_FALSE(pending.done());
    return pending;
  }

  void expect_cancelled(const Pending& pending) {
    EXPECT_TRUE(idle());
    EXPECT_EQ(pending.error(), Stopped(ErrorKind::cancelled, point.attempts, StopReason::cancelled));
    expect_nothing_held();
  }

  void expect_nothing_held() {
    taken.clear();
    EXPECT_EQ(bulkhead.snapshot().in_use + bulkhead.snapshot().queued, 0);
    EXPECT_EQ(pipeline.snapshot().in_progress, 0U);
    EXPECT_EQ(pipeline.snapshot().cancelled, 1U);
    EXPECT_EQ(breaker.snapshot().failed, point.acts.front().verdict.is_error ? 1U : 0U);
    EXPECT_EQ(server.running, 0);
    EXPECT_EQ(clock.sleepers(), 0U);
    EXPECT_EQ(captured.use_count(), 1);
  }

  [[nodiscard]] PipelineOptions with_gates(PipelineOptions options) const {
    options.breaker = breaker;
    options.bulkhead = bulkhead;
    return options;
  }

  Point point = std::get<Point>(GetParam());
  CircuitBreaker breaker{opens_after(5), clock};
  Bulkhead bulkhead{{.max_concurrent = 2, .max_queued = 4}, clock};
  Pipeline pipeline{with_gates(point.options)};
  Dependency& server = dependency(point.acts);
  std::vector<Slot> taken;
  std::shared_ptr<int> captured = std::make_shared<int>();
  std::stop_source source;
};
INSTANTIATE_TEST_SUITE_P(By, Suspended, testing::Combine(both_entries(), testing::ValuesIn(points())),
                         point_name);

TEST_P(Suspended, IsCancelledThroughItsSlot) {
  Pending& pending = suspend();
  pending.signal.emit(net::cancellation_type::total);
  poll();
  EXPECT_FALSE(pending.done()) << "only terminal cancellation may leave an effect behind";
  pending.signal.emit(net::cancellation_type::terminal);
  expect_cancelled(pending);
}

TEST_P(Suspended, IsCancelledByAStopToken) {
  const Pending& pending = suspend({.stop = source.get_token()});
  source.request_stop();
  expect_cancelled(pending);
}

TEST_P(Suspended, IsCancelledWithItsParent) {
  const Context parent{{.stop = source.get_token()}, clock};
  const Pending& pending = suspend({.parent = &parent});
  source.request_stop();
  expect_cancelled(pending);
}

TEST_P(Suspended, IsDestroyedWithItsContext) {
  const Pending& pending = suspend();
  io->stop();
  io.reset();
  clock.advance(2h);
  EXPECT_FALSE(pending.done());
  expect_nothing_held();
}

TEST_P(Suspended, IsDestroyedAtAnyStageOfItsCancellation) {
  for (int handlers = 0; !io->stopped(); ++handlers) {
    source = {};
    const Pipeline fresh{with_gates(point.options)};
    pipeline = fresh;
    server = Dependency{clock, point.acts};
    breaker.reset();
    const Pending& pending = suspend({.stop = source.get_token()});
    source.request_stop();
    for (int i = 0; i < handlers; ++i) io->poll_one();
    io.emplace();
    taken.clear();
    EXPECT_EQ(bulkhead.snapshot().in_use + bulkhead.snapshot().queued + server.running, 0);
    EXPECT_EQ(pipeline.snapshot().in_progress, 0U);
    EXPECT_EQ(captured.use_count(), 1);
    if (pending.done()) io->stop();
  }
}

class Abandoned : public EitherEntry {};
INSTANTIATE_TEST_SUITE_P(By, Abandoned, both_entries(), entry_name);

TEST_P(Abandoned, CallsThatQueueBehindEachOtherAllLetGo) {
  const Bulkhead bulkhead{{.max_concurrent = 2, .max_queued = 8}, clock};
  const Pipeline pipeline{{.bulkhead = bulkhead, .timeout = 1min}};
  Dependency& server = dependency({{1h}});
  for (int i = 0; i < 10; ++i) start(pipeline, server.work());
  io.reset();
  EXPECT_EQ(bulkhead.snapshot().in_use + bulkhead.snapshot().queued, 0);
  EXPECT_EQ(server.starts.size(), 2U);
}

TEST_P(Abandoned, ANestedCallGoesBeforeTheContextThatItBorrows) {
  const Bulkhead bulkhead{{}, clock};
  const Pipeline outer{{.hedge = HedgeOptions{.after = 5ms}, .bulkhead = bulkhead}};
  Dependency& server = dependency({{1h}});
  start(outer, [&](Context& context) -> net::awaitable<Reply> {
    co_return (co_await co_call(bulkhead, {.parent = &context}, server.work())).value();
  });
  pass(5ms);
  EXPECT_EQ(bulkhead.snapshot().in_use, 4);
  io.reset();
  EXPECT_EQ(bulkhead.snapshot().in_use + server.running, 0);
}

TEST_P(Abandoned, AProbeGivesItsSlotBack) {
  const CircuitBreaker breaker{opens_after(1), clock};
  call_times(1, breaker, fail);
  clock.advance(10s);
  start(breaker, dependency({{1h}}).work());
  EXPECT_FALSE(call(breaker, succeed));
  io.reset();
  EXPECT_TRUE(call(breaker, succeed));
}

TEST_P(Abandoned, BeforeItStartsACallRunsNothing) {
  const Pipeline pipeline{{.bulkhead = BulkheadOptions{}}, clock};
  Dependency& server = dependency({{}});
  launch(GetParam(), executor(), pipeline, server.work(), {}, {}, {});
  io.reset();
  EXPECT_EQ(server.starts, Millis{});
  EXPECT_EQ(pipeline.snapshot().in_progress, 0U);
}

}  // namespace
}  // namespace ballast::test
