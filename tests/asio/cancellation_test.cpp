#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "loop.hpp"

namespace ballast::test {
namespace {

class Cancelling : public EitherEntry {
 public:
  void cancel_after(
      std::chrono::milliseconds length, const std::function<void()>& meanwhile = [] {}) {
    Pending& pending = start(pipeline, dependency({{1h}}).work());
    meanwhile();
    pass(length);
    pending.signal.emit(net::cancellation_type::terminal);
    poll();
    EXPECT_EQ(pending.error(), Stopped(ErrorKind::cancelled, 1, StopReason::cancelled));
  }

  CircuitBreaker breaker{opens_after(5), clock};
  Pipeline pipeline{{.retry = plain_retry(3), .breaker = breaker}};
};
INSTANTIATE_TEST_SUITE_P(By, Cancelling, both_entries(), entry_name);

TEST_P(Cancelling, CallersWhoAllGiveUpTripAHungDependency) {
  for (int i = 0; i < 5; ++i) cancel_after(1s);
  EXPECT_EQ(breaker.state(), State::open);
}

TEST_P(Cancelling, IsNoHangIfAnotherCallSucceededMeanwhile) {
  cancel_after(1s, [&] { EXPECT_TRUE(call(breaker, succeed)); });
  EXPECT_EQ(breaker.snapshot().failed, 0U);
}

TEST_P(Cancelling, SoonIsNeitherAFailureNorASuccess) {
  call_times(4, breaker, fail);
  for (int i = 0; i < 20; ++i) cancel_after(10ms);
  EXPECT_EQ(breaker.state(), State::closed);
  call_times(1, breaker, fail);
  EXPECT_EQ(breaker.state(), State::open);
}

TEST_P(Cancelling, BeforehandRunsNothing) {
  EXPECT_EQ(start(pipeline, dependency({{}}).work(), {.stop = stopped_token()}).error(),
            turned_away(ErrorKind::cancelled));
}

TEST_P(Cancelling, TooLateKeepsTheValue) {
  Pending& pending = start(pipeline, dependency({{10ms}}).work());
  clock.advance(10ms);
  pending.signal.emit(net::cancellation_type::terminal);
  poll();
  pending.signal.emit(net::cancellation_type::terminal);
  EXPECT_TRUE(idle());
  EXPECT_EQ(pending.body(), 1);
}

TEST_P(Cancelling, FromAListenerEndsTheBackoff) {
  std::stop_source source;
  const Subscription listening =
      pipeline.subscribe([&](const Event& /*event*/) { source.request_stop(); }, {EventKind::retrying});
  const AsyncWork work = dependency({{0ms, Verdict::failure()}}).work();
  EXPECT_EQ(start(pipeline, work, {.stop = source.get_token()}).error(),
            Stopped(ErrorKind::cancelled, 1, StopReason::cancelled));
  EXPECT_TRUE(idle());
}

TEST_P(Cancelling, AnAbortThatNobodyAskedForIsAFailure) {
  net::steady_timer timer{*io, TimePoint::max()};
  const Pending& pending = start(breaker, [&](Context& /*context*/) -> net::awaitable<Reply> {
    co_await timer.async_wait(net::use_awaitable);
    co_return Reply{};
  });
  timer.cancel();
  poll();
  EXPECT_TRUE(pending.thrown);
  EXPECT_EQ(breaker.snapshot().failed, 1U);
}

}  // namespace
}  // namespace ballast::test
