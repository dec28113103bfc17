#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "support/work.hpp"

namespace ballast::test {
namespace {

TEST(Protect, GivesEveryAttemptTheSameArguments) {
  std::vector<std::string> seen;
  const auto send = protect(Pipeline{{.retry = plain_retry(3)}, ManualClock{}},
                            [&](Context& context, std::string text, int body) {
                              seen.push_back(std::move(text));
                              return context.attempt() == 1 ? fail(context) : Reply{.body = body};
                            });
  EXPECT_EQ(send(std::string{"order"}, 7)->body, 7);
  EXPECT_EQ(seen, (std::vector<std::string>{"order", "order"}));
}

TEST(Protect, AttemptsOnceIfAnArgumentIsMovedIn) {
  const auto send = protect(Retry{plain_retry(3), ManualClock{}}, [](std::unique_ptr<int> body) {
    return Reply{Verdict::unsent(), *body};
  });
  const Answer result = send(std::make_unique<int>(7));
  EXPECT_EQ(result.attempts(), 1);
  EXPECT_EQ(result.error().cause().value().body, 7);
}

TEST(Protect, AppliesItsOptionsAndFallbackToEveryCall) {
  const auto charge = [](int& charges) {
    ++charges;
    return Reply{Verdict::failure()};
  };
  const auto safely = protect(Retry{plain_retry(3), ManualClock{}}, {.idempotent = false}, charge,
                              Fallback{[] { return Reply{}; }});
  int charges = 0;
  EXPECT_TRUE(safely(charges).from_fallback());
  EXPECT_TRUE(safely(charges).from_fallback());
  EXPECT_EQ(charges, 2);
}

}  // namespace
}  // namespace ballast::test
