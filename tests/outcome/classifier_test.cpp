#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>
#include <type_traits>

#include "support/work.hpp"

namespace ballast::test {
namespace {

struct Status {
  int code = 0;
  [[nodiscard]] bool ok() const { return code == 0; }
};

/// The shape of `std::expected`, around a move-only value.
struct Expected {
  std::unique_ptr<int> held;
  std::error_code code;

  [[nodiscard]] bool has_value() const { return held != nullptr; }
  std::unique_ptr<int>& value() & { return held; }
  std::unique_ptr<int>&& value() && { return std::move(held); }
  [[nodiscard]] std::error_code error() const { return code; }
};

/// The shape of `absl::StatusOr`.
struct StatusOr {
  Status state;

  [[nodiscard]] bool ok() const { return state.ok(); }
  [[nodiscard]] int value() const { return 7; }
  [[nodiscard]] Status status() const { return state; }
};

enum class Code { fine, not_found, unavailable, unheard_of };

}  // namespace
}  // namespace ballast::test

template <>
struct ballast::Classifier<ballast::test::Code> {
  static Verdict classify(test::Code code) {
    if (code == test::Code::unheard_of) throw std::out_of_range{"unknown code"};
    if (code == test::Code::not_found) return Verdict::ignored();
    return code == test::Code::fine ? Verdict::success() : Verdict::failure();
  }
};

namespace ballast::test {
namespace {

class Classifying : public testing::Test {
 public:
  template <class T>
  auto returning(T value) {
    return breaker.call([&] { return std::move(value); });
  }

  ManualClock clock;
  CircuitBreaker breaker{{.trip = ConsecutiveFailures{3}, .open_for = 10s, .probes = 2}, clock};
};

TEST_F(Classifying, AnErrorCode) {
  const auto reset = std::make_error_code(std::errc::connection_reset);
  EXPECT_TRUE(returning(std::error_code{}));
  EXPECT_EQ(returning(reset).error().cause(), reset);
  EXPECT_FALSE(returning(std::make_error_code(std::errc::invalid_argument)));
  const BreakerSnapshot counts = breaker.snapshot();
  EXPECT_EQ(counts.succeeded, 1U);
  EXPECT_EQ(counts.failed, 1U);
  EXPECT_EQ(counts.ignored, 1U);
}

TEST_F(Classifying, ATypeWithOk) {
  EXPECT_TRUE(returning(Status{}));
  EXPECT_EQ(returning(Status{14}).error().cause().value().code, 14);
  EXPECT_EQ(breaker.snapshot().failed, 1U);
}

TEST_F(Classifying, AnExpectedWithoutUnwrappingTwice) {
  const auto good = returning(Expected{std::make_unique<int>(7), {}});
  static_assert(std::is_same_v<decltype(good), const Result<std::unique_ptr<int>, std::error_code>>);
  EXPECT_EQ(**good, 7);

  const auto reset = std::make_error_code(std::errc::connection_reset);
  EXPECT_EQ(returning(Expected{nullptr, reset}).error().cause(), reset);
  EXPECT_EQ(breaker.snapshot().failed, 1U);
}

TEST_F(Classifying, AnExpectedWithoutAValueIsAnErrorWhateverItsCodeSays) {
  EXPECT_FALSE(returning(Expected{}));
}

TEST_F(Classifying, AStatusOr) {
  EXPECT_EQ(*returning(StatusOr{}), 7);
  EXPECT_EQ(returning(StatusOr{{14}}).error().cause().value().code, 14);
}

TEST_F(Classifying, ATaughtEnum) {
  EXPECT_EQ(*returning(Code::fine), Code::fine);
  EXPECT_EQ(*returning(Code::not_found), Code::not_found);
  EXPECT_EQ(returning(Code::unavailable).error().cause(), Code::unavailable);
  EXPECT_EQ(breaker.snapshot().ignored, 1U);
  EXPECT_EQ(breaker.snapshot().failed, 1U);
}

TEST_F(Classifying, ABoolDeclaredToBeAnAnswer) {
  EXPECT_FALSE(*returning(Result<bool>{false}));
  EXPECT_EQ(breaker.snapshot().succeeded, 1U);
}

TEST_F(Classifying, ThatThrowsLeaksNoProbeOrSlot) {
  const Pipeline pipeline{{.breaker = breaker, .bulkhead = BulkheadOptions{.max_concurrent = 1}}};
  call_times(3, pipeline, fail);
  clock.advance(10s);
  const auto unheard_of = [](Context&) { return Code::unheard_of; };
  EXPECT_THROW(static_cast<void>(pipeline.call(unheard_of)), std::out_of_range);
  EXPECT_THROW(static_cast<void>(pipeline.call(unheard_of)), std::out_of_range);
  EXPECT_EQ(pipeline.snapshot().in_progress, 0U);
  EXPECT_EQ(call_times(2, pipeline, succeed), 2);
  EXPECT_EQ(breaker.state(), State::closed);
}

TEST_F(Classifying, IsOverruledByWhatTheWorkReports) {
  const auto reporting = [](Verdict reported, Verdict returned) -> Work {
    return [=](Context& context) {
      context.report(reported);
      return Reply{returned};
    };
  };
  EXPECT_FALSE(call(breaker, reporting(Verdict::unsent(), Verdict::success())).error().may_have_run());
  EXPECT_EQ(breaker.snapshot().failed, 1U);
  EXPECT_FALSE(call(breaker, reporting(Verdict::success(), Verdict::failure()))) << "an error stays one";
}

}  // namespace
}  // namespace ballast::test
