#include "subjects.hpp"

namespace ballast::test {
namespace {

Handled paid() { return "paid"; }

TEST(MemoryStore, WhenFullItRefusesNewKeysUntilOldOnesExpire) {
  for (const idempotency::MemoryLimits limits :
       {idempotency::MemoryLimits{.max_records = 2}, {.max_bytes = 10}}) {
    const ManualClock clock;
    const idempotency::MemoryStore store{{}, limits, clock};
    ASSERT_TRUE(store.once({.key = "a"}, paid));
    ASSERT_TRUE(store.once({.key = "b"}, paid));
    EXPECT_EQ(store.once({.key = "c"}, paid).status, Status::full);
    EXPECT_EQ(store.once({.key = "a"}, paid).status, Status::replayed);
    clock.advance(24h);
    EXPECT_EQ(store.once({.key = "c"}, paid).status, Status::executed);
  }
}

TEST(MemoryStore, ACallUnderWayHasItsRoom) {
  const idempotency::MemoryStore store{{}, {.max_records = 1}};
  EXPECT_TRUE(store.once({.key = "a"}, [&] {
    EXPECT_EQ(store.once({.key = "b"}, paid).status, Status::full);
    return "paid";
  }));
}

TEST(MemoryStore, AResultTooLargeToKeepDoesNotFreeTheKey) {
  const idempotency::MemoryStore store{{.max_result_bytes = 3}};
  EXPECT_EQ(store.once({.key = "a"}, paid).status, Status::outcome_unknown);
  EXPECT_EQ(store.once({.key = "a"}, [] { return "ok"; }).status, Status::outcome_unknown);
}

TEST(MemoryStore, ADuplicateWaitsNoLongerThanItsDeadline) {
  const ManualClock clock;
  const idempotency::MemoryStore store{{.duplicates = idempotency::Duplicates::wait}, {}, clock};
  EXPECT_TRUE(store.once({.key = "a"}, [&] {
    const Context context{{.deadline = 3s}, clock};
    EXPECT_EQ(store.once({.key = "a", .context = &context}, paid).status, Status::in_progress);
    EXPECT_EQ(clock.now(), TimePoint{3s});
    EXPECT_EQ(store.once({.key = "a"}, paid).status, Status::in_progress);
    EXPECT_EQ(clock.now(), TimePoint{13s});
    return "paid";
  }));
}

TEST(StoreOptions, EveryFaultIsNamed) {
  const auto make = [] {
    return idempotency::MemoryStore{{.lifetime = 0s, .lease = -1s}, {.max_records = 0}};
  };
  EXPECT_THAT(make, testing::ThrowsMessage<std::invalid_argument>(
                        testing::AllOf(HasSubstr("lifetime"), HasSubstr("lease"), HasSubstr("max_records"))));
}

TEST(Lifetime, MustCoverTheClientsWholeWindow) {
  // Three attempts of 10 s, and two waits that a server may stretch to 60 s.
  PipelineOptions client{.retry = {}, .timeout = 10s};
  EXPECT_FALSE(idempotency::check_lifetime({.lifetime = 150s}, client));
  EXPECT_THAT(idempotency::check_lifetime({.lifetime = 149s}, client).value_or(""),
              HasSubstr("may retry for 150s"));
  client.retry->max_attempts = std::numeric_limits<int>::max();
  EXPECT_TRUE(idempotency::check_lifetime({}, client));
  client.deadline = 1h;
  EXPECT_FALSE(idempotency::check_lifetime({}, client));
  EXPECT_THAT(idempotency::check_lifetime({}, {.retry = {}}).value_or(""),
              HasSubstr("no deadline or timeout"));
  EXPECT_FALSE(idempotency::check_lifetime({.lifetime = 1s}, {}));
}

}  // namespace
}  // namespace ballast::test
