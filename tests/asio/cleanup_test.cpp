#include "loop.hpp"

namespace ballast::test {
namespace {

/// Cleans up after a cancellation, as Asio has it done, and passes the exception on.
net::awaitable<Reply> tidy_work(Clock clock, Context& context, bool& saw_cancellation) {
  std::exception_ptr thrown;
  try {
    co_await co_sleep(std::move(clock), 1h);
  } catch (...) {
    thrown = std::current_exception();
  }
  co_await net::this_coro::reset_cancellation_state();
  saw_cancellation = context.cancelled();
  std::rethrow_exception(thrown);
}

TEST(Cleanup, WorkThatResetsItsCancellationStateIsStillCancelled) {
  Loop loop;
  const Retry retry{{}, loop.clock};
  bool saw_cancellation = false;
  Pending& call = loop.start_by(Entry::co_call, retry, [&](Context& context) {
    return tidy_work(loop.clock, context, saw_cancellation);
  });
  call.signal.emit(net::cancellation_type::terminal);
  loop.poll();
  ASSERT_TRUE(call.done());
  EXPECT_TRUE(saw_cancellation);
  EXPECT_EQ(call.answer.value().error().kind(), ErrorKind::cancelled);
  EXPECT_EQ(call.answer.value().attempts(), 1);
}

}  // namespace
}  // namespace ballast::test
