// Overlapping attempts of a unary call.
#include <latch>

#include "rig.hpp"

namespace grpc_test {
namespace {

class Hedging : public BothForms {
 protected:
  Pipeline hedged(const ballast::BudgetChoice& budget = ballast::NoBudget{}, int attempts = 2) {
    return Pipeline{
        {.hedge = ballast::HedgeOptions{.after = 100ms, .max_attempts = attempts, .budget = budget},
         .breaker = ballast::BreakerOptions{},
         .bulkhead = ballast::BulkheadOptions{}},
        clock};
  }

 public:
  const ManualClock clock{ManualClock::Sleep::holds};
};
INSTANTIATE_TEST_SUITE_P(In, Hedging, testing::Values(Form::blocking, Form::callback), name_of);

TEST_P(Hedging, AHedgeWinsAndTheLoserIsCancelled) {
  const Rig rig{hedged(), first(1, hang)};
  auto price = start(rig.client);
  ASSERT_TRUE(rig.has_had(1));
  clock.advance(100ms);
  EXPECT_EQ(price.get()->cents(), 2);
  EXPECT_EQ(rig.pipeline.snapshot().hedges_won, 1U);
  EXPECT_EQ(rig.pipeline.bulkhead()->snapshot().in_use, 0) << "the loser must end before the call";
  EXPECT_TRUE(rig.falls_idle());
}

TEST_P(Hedging, TheFirstAttemptCanStillWinAndItsMetadataIsKept) {
  std::latch hedge_arrived{1};
  const Rig rig{hedged(), [&](const Arrival& arrival) {
                  arrival.context.AddTrailingMetadata("number", std::to_string(arrival.number));
                  if (arrival.number == 1) {
                    hedge_arrived.wait();
                    return answer(arrival);
                  }
                  hedge_arrived.count_down();
                  return arrival.hang();
                }};
  ballast::grpc::ReplyMetadata received;
  auto price = start(rig.client, {.received = &received});
  ASSERT_TRUE(rig.has_had(1));
  clock.advance(100ms);
  EXPECT_EQ(price.get()->cents(), 1);
  EXPECT_THAT(received.trailing, testing::Contains(testing::Pair("number", "1")));
  EXPECT_TRUE(rig.falls_idle());
}

TEST_P(Hedging, WorksOnTheSystemClock) {
  const Rig rig{Pipeline{{.hedge = ballast::HedgeOptions{.after = 10ms}}}, first(1, hang)};
  const Answer price = call(rig.client);
  EXPECT_EQ(price->cents(), 2);
  EXPECT_EQ(price.attempts(), 2);
}

TEST_P(Hedging, AnUnsafeMethodIsNotHedged) {
  const Rig rig{hedged(), hang};
  auto price = start<charge>(rig.client, {.deadline = 1s});
  ASSERT_TRUE(rig.has_had(1));
  clock.advance(100ms);
  EXPECT_EQ(price.wait_for(50ms), std::future_status::timeout);
  clock.advance(900ms);
  expect_error(price.get().error(), ErrorKind::timed_out, StopReason::deadline, 1);
  EXPECT_EQ(rig.server.arrivals(), 1);
}

TEST_P(Hedging, AFailureThatEmptiesTheBudgetDoesNotWaitForAHedge) {
  const Rig rig{hedged(ballast::TokenBudget{.max_tokens = 2}, 3), [&](const Arrival& arrival) {
                  clock.advance(10ms);
                  return unavailable(arrival);
                }};
  const Answer price = call(rig.client);
  expect_error(price.error(), ErrorKind::failed, StopReason::budget_empty, 1);
  EXPECT_EQ(price.error().cause().value().error_code(), grpc::UNAVAILABLE);
  EXPECT_EQ(clock.now().time_since_epoch(), 10ms);
}

TEST_P(Hedging, CancellingEndsEveryAttempt) {
  const Rig rig{hedged(ballast::NoBudget{}, 3), hang};
  std::stop_source stop;
  auto price = start(rig.client, {.stop = stop.get_token()});
  for (const int arrivals : {1, 2}) {
    ASSERT_TRUE(rig.has_had(arrivals));
    clock.advance(100ms);
  }
  ASSERT_TRUE(rig.has_had(3));
  stop.request_stop();
  expect_error(price.get().error(), ErrorKind::cancelled, StopReason::cancelled, 3);
  EXPECT_TRUE(rig.falls_idle());
}

}  // namespace
}  // namespace grpc_test
