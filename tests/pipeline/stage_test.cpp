#include <gtest/gtest.h>

#include <ballast/ballast.hpp>

namespace ballast::test {
namespace {

TEST(Stage, EmptyBracesTurnItOnAndLeavingItOutTurnsItOff) {
  const Pipeline pipeline{{.retry = {}, .breaker = {}}};
  EXPECT_TRUE(pipeline.budget());
  EXPECT_TRUE(pipeline.breaker());
  EXPECT_FALSE(pipeline.bulkhead());
}

TEST(Stage, CanBeEditedAndTurnedOff) {
  PipelineOptions options{.breaker = {}, .bulkhead = {}};
  options.bulkhead->max_concurrent = 7;
  options.breaker = std::nullopt;
  const Pipeline pipeline{options};
  EXPECT_EQ(pipeline.bulkhead().value().snapshot().max_concurrent, 7);
  EXPECT_FALSE(pipeline.breaker());
}

TEST(Stage, ABareFunctionIsAFallback) {
  const Pipeline pipeline{{.breaker = {}}};
  pipeline.breaker().value().force_open();
  EXPECT_EQ(*pipeline.call([](Context& /*context*/) { return 1; }, [] { return 2; }), 2);
}

}  // namespace
}  // namespace ballast::test
