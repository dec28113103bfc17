// What work can return or throw. Each test runs with and without a time limit, which take different paths.
#include <memory>
#include <stdexcept>

#include <boost/asio/error.hpp>

#include "loop.hpp"

namespace ballast::test {

/// A move-only reply whose body is still to be read. Its classifier throws if it has none.
struct Stream {
  std::unique_ptr<int> body;
};

}  // namespace ballast::test

template <>
struct ballast::Classifier<ballast::test::Stream> {
  static Verdict classify(const test::Stream& stream) {
    if (!stream.body) throw std::domain_error{"no body"};
    return Verdict::success();
  }
};

namespace ballast::test {
namespace {

template <class T>
using WorkOf = std::function<net::awaitable<T>()>;

class Results : public testing::TestWithParam<bool>, public Loop {
 public:
  /// Runs `caller` to its end.
  void run(const WorkOf<void>& caller) {
    bool ended = false;
    net::co_spawn(executor(), caller(), [&](const std::exception_ptr& thrown) {
      ended = true;
      if (thrown) std::rethrow_exception(thrown);
    });
    pass(100ms);
    EXPECT_TRUE(ended);
    EXPECT_EQ(pipeline.bulkhead()->snapshot().in_use, 0);
  }

  Pipeline pipeline{{.retry = plain_retry(2, 0ms),
                     .breaker = opens_after(10),
                     .bulkhead = BulkheadOptions{},
                     .timeout = GetParam() ? std::optional<Duration>{1min} : std::nullopt},
                    clock};
  int runs = 0;
};
INSTANTIATE_TEST_SUITE_P(Timed, Results, testing::Bool());

TEST_P(Results, VoidWorkThatThrowsBeforeItHasAnAwaitableIsRetried) {
  const WorkOf<void> work = [&] {
    if (++runs == 1) throw std::runtime_error{"no connection"};
    return co_sleep(clock, 10ms);
  };
  run([&]() -> net::awaitable<void> {
    const Result<void> result = co_await co_call(pipeline, work);
    EXPECT_TRUE(result);
    EXPECT_EQ(result.attempts(), 2);
  });
}

TEST_P(Results, AnErrorCodeIsAnError) {
  const WorkOf<boost::system::error_code> work = []() -> net::awaitable<boost::system::error_code> {
    co_return net::error::connection_reset;
  };
  run([&]() -> net::awaitable<void> {
    const auto result = co_await co_call(pipeline, work);
    EXPECT_EQ(stopped(result), failed(2, StopReason::attempts_used));
    EXPECT_EQ(result.error().cause(), boost::system::error_code{net::error::connection_reset});
  });
}

TEST_P(Results, AMoveOnlyWinnerStaysUsable) {
  const Hedge hedge{{.after = 10ms}, clock};
  const WorkOf<Stream> work = [&]() -> net::awaitable<Stream> {
    Stream stream{std::make_unique<int>(++runs)};
    co_await co_sleep(clock, runs == 1 ? 25ms : 5ms);
    co_return stream;
  };
  run([&]() -> net::awaitable<void> {
    const auto hedged = co_await co_call(hedge, work);
    const auto plain = co_await co_call(pipeline, work);
    EXPECT_EQ(*hedged->body, 2);
    EXPECT_EQ(*plain->body, 3);
  });
}

TEST_P(Results, AClassifiersExceptionReachesTheCallerAndLeaksNothing) {
  const WorkOf<Stream> work = []() -> net::awaitable<Stream> { co_return Stream{}; };
  EXPECT_THROW(run([&]() -> net::awaitable<void> { (void)co_await co_call(pipeline, work); }),
               std::domain_error);
  async_call(executor(), pipeline, work, [&](const std::exception_ptr& thrown, const auto& result) {
    ++runs;
    EXPECT_THROW(std::rethrow_exception(thrown), std::domain_error);
    EXPECT_FALSE(result);
  });
  EXPECT_TRUE(idle());
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(pipeline.bulkhead()->snapshot().in_use, 0);
  EXPECT_EQ(pipeline.snapshot().in_progress, 0U);
}

TEST_P(Results, TheWorksExceptionPassesThroughOnceThePoliciesAreDone) {
  for (const Entry entry : {Entry::co_call, Entry::uncancellable_co_call, Entry::async_call}) {
    const Pending& pending = start_by(entry, pipeline, [&](Context& /*context*/) -> net::awaitable<Reply> {
      if (++runs % 2 == 0) throw std::range_error{"second"};
      throw boost::system::system_error{net::error::connection_reset};
      co_return Reply{};
    });
    ASSERT_TRUE(pending.thrown);
    EXPECT_THROW(std::rethrow_exception(pending.thrown), std::range_error);
  }
  EXPECT_EQ(pipeline.breaker()->snapshot().failed, 6U);
}

TEST_P(Results, AFallbackAnswersAfterThePermitsAreBack) {
  const AsyncWork work = dependency({{0ms, Verdict::failure()}}).work();
  const auto fallback = [&] { return Reply{.body = 7 + pipeline.bulkhead()->snapshot().in_use}; };
  async_call(executor(), pipeline, {}, work, fallback,
             [&](const std::exception_ptr& /*thrown*/, const Answer& answer) { runs = answer->body; });
  poll();
  EXPECT_EQ(runs, 7);
  run([&]() -> net::awaitable<void> {
    const Answer answer = co_await co_call(pipeline, work, fallback);
    EXPECT_TRUE(answer.from_fallback());
    EXPECT_EQ(answer->body, 7);
  });
  EXPECT_EQ(pipeline.snapshot().fallbacks, 2U);
}

}  // namespace
}  // namespace ballast::test
