#include "subjects.hpp"

namespace ballast::test {
namespace {

using Claim = EachStore;
INSTANTIATE_TEST_SUITE_P(Stores, Claim, testing::Values("memory", "sqlite", "postgres"), store_name);

Handled must_not_run(Fence /*fence*/) {
  ADD_FAILURE() << "the handler ran again";
  return "again";
}

TEST_P(Claim, HoldsOffDuplicatesAndThenReplays) {
  const idempotency::Store& store = make().store();
  ASSERT_TRUE(store.once_outside(order, [&](Fence fence) {
    EXPECT_EQ(store.once_outside(order, must_not_run).status, Status::in_progress);
    EXPECT_EQ(store.take_over(order, fence, must_not_run).status, Status::in_progress);
    return "sent";
  }));
  EXPECT_EQ(store.once_outside(order, must_not_run).result, "sent");
}

TEST_P(Claim, LastsAsLongAsItsOwnersTimeEvenIfThatIsNone) {
  Subject& subject = make();
  for (const Duration left : {Duration{}, Duration{30s}}) {
    order.key += "x";
    const Context owner{{.deadline = left}};
    const auto stall = [&](Fence fence) {
      subject.pass(31s);
      const idempotency::Answer next = subject.store().once_outside(order, must_not_run);
      EXPECT_EQ(next.status, Status::outcome_unknown);
      EXPECT_EQ(next.lapsed, fence);
      return "late";
    };
    const idempotency::Answer answer =
        subject.store().once_outside({order.scope, order.key, order.fingerprint, &owner}, stall);
    EXPECT_EQ(answer.status, Status::executed) << "nobody took over, so the late result counts";
  }
}

TEST_P(Claim, AnOwnerThatWakesAfterATakeOverHasLost) {
  Subject& subject = make();
  const idempotency::Store& store = subject.store();
  const idempotency::Answer late = store.once_outside(order, [&](Fence first) {
    subject.pass(61s);
    EXPECT_EQ(store.take_over(order, Fence{-1}, must_not_run).status, Status::outcome_unknown);
    EXPECT_TRUE(store.take_over(order, first, [&](Fence second) {
      EXPECT_GT(second, first);
      return "second";
    }));
    return "first";
  });
  EXPECT_EQ(late.status, Status::lost);
  EXPECT_EQ(store.once_outside(order, must_not_run).result, "second");
}

TEST_P(Claim, AnOwnerThatOutlivesItsRecordStillStoresItsResult) {
  Subject& subject = make({.lifetime = 1h});
  EXPECT_TRUE(subject.store().once_outside(order, [&](Fence /*fence*/) { return subject.pass(2h), "sent"; }));
  EXPECT_EQ(subject.store().once_outside(order, must_not_run).result, "sent");
}

TEST_P(Claim, AnExceptionLeavesTheOutcomeUnknownUntilATakeOverSucceeds) {
  Subject& subject = make();
  const idempotency::Store& store = subject.store();
  EXPECT_THROW(
      (void)store.once_outside(order, [](Fence /*fence*/) -> Handled { throw std::range_error{"no"}; }),
      std::range_error);
  const idempotency::Answer unknown = subject.charge(order);
  ASSERT_EQ(unknown.status, Status::outcome_unknown);

  const auto fail = [](Fence /*fence*/) { return Handled::retryable("cannot tell yet"); };
  EXPECT_EQ(store.take_over(order, unknown.lapsed, fail).status, Status::retryable);
  EXPECT_EQ(store.once_outside(order, must_not_run).status, Status::outcome_unknown);
}

TEST_P(Claim, ARetryableFailureFreesTheKeyForAGreaterFence) {
  const idempotency::Store& store = make().store();
  std::vector<Fence> fences;
  const auto fail = [&](Fence fence) { return fences.push_back(fence), Handled::retryable("not sent"); };
  EXPECT_EQ(store.once_outside(order, fail).status, Status::retryable);
  EXPECT_EQ(store.once_outside(order, fail).status, Status::retryable);
  EXPECT_LT(fences.at(0), fences.at(1));
}

TEST_P(Claim, AResultTooLargeToKeepDoesNotFreeTheKey) {
  const idempotency::Store& store = make({.max_result_bytes = 3}).store();
  EXPECT_THAT(store.once_outside(order, [](Fence /*fence*/) { return "sent"; }).problem,
              HasSubstr("max_result_bytes is 3"));
  EXPECT_EQ(store.once_outside(order, must_not_run).status, Status::outcome_unknown);
}

}  // namespace
}  // namespace ballast::test
