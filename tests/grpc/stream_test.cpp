// Server streams, which are retried only before their first message.
#include "rig.hpp"

namespace grpc_test {
namespace {

using testing::ElementsAre;

/// Sends the prices 1 and 2, and ends as told.
shop::Server::Handler two_then(const shop::Server::Handler& ending) {
  return [=](const Arrival& arrival) {
    shop::Price price;
    for (const int cents : {1, 2}) {
      price.set_cents(cents);
      arrival.stream->Write(price);
    }
    return ending(arrival);
  };
}

class Stream : public testing::Test {
 public:
  /// `then` runs after each message, and says whether to go on.
  ballast::grpc::Result<std::size_t> read(
      const Rig& rig, const std::function<bool()>& then = [] { return true; },
      const CallOptions& options = {}) {
    const auto note = [&](const shop::Price& price) {
      seen.push_back(price.cents());
      return then();
    };
    return rig.client.read<watch>({}, note, options);
  }

  std::vector<int> seen;
};

TEST_F(Stream, AFailureBeforeTheFirstMessageIsRetried) {
  const auto whole = two_then([](const Arrival&) { return Status::OK; });
  const Rig rig{Pipeline{{.retry = retries()}}, [&](const Arrival& arrival) {
                  if (arrival.number == 2) arrival.stream->SendInitialMetadata();
                  return arrival.number < 3 ? unavailable(arrival) : whole(arrival);
                }};
  const auto count = rig.client.read<watch>({}, [&](shop::Price& price) { seen.push_back(price.cents()); });
  EXPECT_EQ(*count, 2U);
  EXPECT_EQ(count.attempts(), 3);
  EXPECT_THAT(seen, ElementsAre(1, 2));
}

TEST_F(Stream, AFailureAfterAMessageIsCountedAndNotRetried) {
  std::atomic<int> delivered = 0;
  const Rig rig{Pipeline{{.retry = retries(), .breaker = opens_at_first_failure()}},
                two_then([&](const Arrival& arrival) {
                  EXPECT_TRUE(eventually([&] { return delivered >= 2; }));
                  return unavailable(arrival);
                })};
  const auto count = read(rig, [&] { return ++delivered > 0; });
  expect_error(count.error(), ErrorKind::failed, StopReason::unsafe_to_repeat, 1);
  EXPECT_EQ(count.error().cause().value().error_code(), grpc::UNAVAILABLE);
  EXPECT_THAT(seen, ElementsAre(1, 2));
  EXPECT_TRUE(is_open(rig.pipeline));
  EXPECT_EQ(rig.server.arrivals(), 1);
}

TEST_F(Stream, ATimeoutAfterAMessageIsNotRetried) {
  const ManualClock clock;
  const Rig rig{Pipeline{{.retry = retries(), .timeout = 2s}, clock}, two_then(hang)};
  const auto count = read(rig, [&] {
    clock.advance(1s);
    return true;
  });
  expect_error(count.error(), ErrorKind::timed_out, StopReason::unsafe_to_repeat, 1);
  EXPECT_THAT(seen, ElementsAre(1, 2));
}

TEST_F(Stream, ACallAroundItDoesNotRepeatItEither) {
  const Rig rig{Pipeline{}, two_then(unavailable)};
  const Pipeline outer{{.retry = retries()}};
  EXPECT_FALSE(outer.call([&](ballast::Context&) { return read(rig); }));
  EXPECT_EQ(rig.server.arrivals(), 1);
}

TEST_F(Stream, TheReaderCanEndIt) {
  const Rig rig{Pipeline{}, two_then(hang)};
  EXPECT_EQ(*read(rig, [] { return false; }), 1U);
  EXPECT_TRUE(rig.falls_idle());
}

TEST_F(Stream, NothingIsDeliveredAfterCancellation) {
  const Rig rig{Pipeline{}, two_then([](const Arrival&) { return Status::OK; })};
  std::stop_source stop;
  const auto count = read(rig, [&] { return stop.request_stop(); }, {.stop = stop.get_token()});
  EXPECT_EQ(count.error().kind(), ErrorKind::cancelled);
  EXPECT_THAT(seen, ElementsAre(1));
}

TEST_F(Stream, TheReadersExceptionPassesThroughUncounted) {
  const Rig rig{Pipeline{{.retry = retries(), .breaker = opens_at_first_failure()}}, two_then(hang)};
  EXPECT_THROW((void)read(rig, []() -> bool { throw std::range_error{"full"}; }), std::range_error);
  EXPECT_FALSE(is_open(rig.pipeline));
  EXPECT_TRUE(rig.falls_idle());
}

TEST_F(Stream, AStoppedServerIsRetried) {
  Rig rig{Pipeline{{.retry = retries()}}, hang};
  rig.server.stop();
  expect_error(read(rig).error(), ErrorKind::failed, StopReason::attempts_used, 3);
}

}  // namespace
}  // namespace grpc_test
