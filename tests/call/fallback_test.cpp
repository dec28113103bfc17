#include <gtest/gtest.h>

#include <stdexcept>

#include "support/event_log.hpp"
#include "support/work.hpp"

namespace ballast::test {
namespace {

using Otherwise = Fallback<std::function<Reply(const Error&)>>;

class FallingBack : public testing::Test {
 public:
  Answer guarded(const Work& work, const CallOptions& options = {}) {
    return pipeline.call(options, work, Otherwise{cached});
  }

  ManualClock clock;
  Pipeline pipeline{{.retry = plain_retry(2), .breaker = opens_after(5), .bulkhead = BulkheadOptions{}},
                    clock};
  std::optional<Error> why;
  std::function<Reply(const Error&)> cached = [this](const Error& error) {
    EXPECT_EQ(pipeline.bulkhead()->snapshot().in_use, 0);
    why = error;
    return Reply{.body = 99};
  };
};

TEST_F(FallingBack, LeavesASuccessAlone) {
  EXPECT_FALSE(guarded(succeed).from_fallback());
  EXPECT_FALSE(why);
}

TEST_F(FallingBack, AnswersAfterTheLastRetryAndIsToldWhy) {
  const EventLog log{pipeline, {EventKind::fell_back}};
  const Answer result = guarded(fail);
  EXPECT_EQ(result->body, 99);
  EXPECT_TRUE(result.from_fallback());
  EXPECT_EQ(stopped(why), failed(2, StopReason::attempts_used));
  EXPECT_EQ(pipeline.breaker()->snapshot().failed, 2U);
  EXPECT_EQ(pipeline.snapshot().failed, 1U);
  EXPECT_EQ(pipeline.snapshot().fallbacks, 1U);
  ASSERT_EQ(log.events().size(), 1U);
  EXPECT_EQ(log.events()[0].error, ErrorKind::failed);
}

TEST_F(FallingBack, AnswersForARefusalAndASpentDeadline) {
  pipeline.breaker()->force_open();
  EXPECT_TRUE(guarded(succeed).from_fallback());
  EXPECT_EQ(stopped(why), turned_away(ErrorKind::circuit_open));
  EXPECT_TRUE(guarded(succeed, {.deadline = 0s}).from_fallback());
  EXPECT_EQ(stopped(why), turned_away(ErrorKind::timed_out));
}

TEST_F(FallingBack, AnswersForAnException) {
  EXPECT_TRUE(guarded([](Context&) -> Reply { throw std::runtime_error{"reset"}; }).from_fallback());
  EXPECT_THROW(std::rethrow_exception(why.value().exception()), std::runtime_error);
}

TEST_F(FallingBack, HidesNeitherAMistakeNorACancellation) {
  const Work buggy = [](Context&) -> Reply { throw std::logic_error{"bug"}; };
  EXPECT_THROW(static_cast<void>(guarded(buggy)), std::logic_error);
  EXPECT_FALSE(guarded(answer(Verdict::mistake())));
  EXPECT_FALSE(guarded(succeed, {.stop = stopped_token()}));
  EXPECT_FALSE(why);
}

TEST_F(FallingBack, AnswersOnlyForTheChosenKinds) {
  const Otherwise when_open{cached, {ErrorKind::circuit_open}};
  const Work work = fail;
  EXPECT_FALSE(pipeline.call(work, when_open));
  pipeline.breaker()->force_open();
  EXPECT_TRUE(pipeline.call(work, when_open));
}

TEST_F(FallingBack, IsNoSuccessForABreakerAroundIt) {
  const CircuitBreaker outer;
  EXPECT_TRUE(call_nested(outer, [&](Context&) { return guarded(fail); }).from_fallback());
  EXPECT_EQ(outer.snapshot().succeeded, 0U);
}

TEST(Fallback, WorksAloneAndWithVoidWork) {
  int answered = 0;
  const Fallback note{[&] { ++answered; }};
  EXPECT_TRUE(note.call([] { throw std::runtime_error{"down"}; }).from_fallback());
  EXPECT_EQ(answered, 1);
}

}  // namespace
}  // namespace ballast::test
