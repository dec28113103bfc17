#include <gtest/gtest.h>

#include <ballast/ballast.hpp>
#include <stdexcept>

namespace ballast::test {
namespace {

class UnsafeNesting : public testing::Test {
 protected:
  /// Makes a charge that ends with `verdict` under an outer retry, whose work then throws.
  int charges_made(const Verdict& verdict) {
    int charges = 0;
    const auto checkout = [&](Context& context) {
      (void)payments_.call({.parent = &context, .idempotent = false}, [&](Context& inner) {
        ++charges;
        inner.report(verdict);
      });
      throw std::runtime_error{"no receipt"};
    };
    EXPECT_THROW((void)outer_.call(checkout), std::runtime_error);
    return charges;
  }

 private:
  ManualClock clock_;
  Retry outer_{{}, clock_};
  Pipeline payments_{{}, clock_};
};

TEST_F(UnsafeNesting, AChargeThatSucceededIsNotRepeatedWhenTheOuterWorkFails) {
  EXPECT_EQ(charges_made(Verdict::success()), 1);
}

TEST_F(UnsafeNesting, NorIsOneThatMayHaveArrived) { EXPECT_EQ(charges_made(Verdict::failure()), 1); }

TEST_F(UnsafeNesting, OneThatWasNeverSentIs) { EXPECT_EQ(charges_made(Verdict::unsent()), 3); }

}  // namespace
}  // namespace ballast::test
