#include "ballast/state/policy_state.hpp"

#include <gtest/gtest.h>

#include "state/together.hpp"

namespace ballast::test {
namespace {

using detail::PolicyState;

/// Holds a token, whose use count tells how many such states are alive.
struct WatchedState : PolicyState {
  explicit WatchedState(std::shared_ptr<void> held) : PolicyState{"watched", {}}, token{std::move(held)} {}
  std::shared_ptr<void> token;
};

class StateLifetime : public testing::Test {
 protected:
  [[nodiscard]] std::shared_ptr<WatchedState> make() const { return PolicyState::make<WatchedState>(token_); }
  [[nodiscard]] long alive() const { return token_.use_count() - 1; }

  /// A state whose last handle has gone while one user is in.
  [[nodiscard]] PolicyState* orphan() const {
    const auto state = make();
    state->enter();
    return state.get();
  }

  /// Orphans are freed when later states retire.
  static void retire_others(int count = 1) {
    while (count-- > 0) PolicyState::make<WatchedState>(nullptr).reset();
  }

 private:
  std::shared_ptr<void> token_ = std::make_shared<int>();
};

TEST_F(StateLifetime, AnIdleStateGoesWithItsLastHandle) {
  auto state = make();
  state->enter();
  state->leave({});
  EXPECT_EQ(alive(), 1);
  state.reset();
  EXPECT_EQ(alive(), 0);
}

TEST_F(StateLifetime, AStateInUseStaysUntilItsUserHasLeft) {
  PolicyState* state = orphan();
  retire_others(10);
  ASSERT_EQ(alive(), 1);
  state->leave({});
  retire_others();
  EXPECT_EQ(alive(), 0);
}

TEST_F(StateLifetime, UsersMayLeaveOnAnotherThread) {
  const auto state = make();
  for (int user = 0; user < 10; ++user) state->enter();
  together(7, [&](std::size_t) { state->leave({}); });
  EXPECT_EQ(state->users(), 3U);
  for (int user = 0; user < 3; ++user) state->leave({});
  EXPECT_EQ(state->users(), 0U);
}

TEST_F(StateLifetime, AUserIsNeverMissedWhileOthersComeAndGo) {
  const auto state = make();
  state->enter();
  together(3, [&](std::size_t) {
    for (int round = 0; round < 20'000; ++round) {
      state->enter();
      state->leave({});
      const std::uint64_t users = state->users();
      ASSERT_TRUE(users >= 1 && users <= 60'001) << users;
    }
  });
  state->leave({});
}

TEST_F(StateLifetime, OrphansDoNotPileUp) {
  for (int count = 0; count < 10'000; ++count) {
    orphan()->leave({});
    ASSERT_LE(alive(), 4);
  }
}

TEST_F(StateLifetime, ManyOrphansAreAllFreedByRacingThreads) {
  together(4, [&](std::size_t) {
    std::vector<PolicyState*> orphans(500);
    for (PolicyState*& state : orphans) state = orphan();
    for (PolicyState* state : orphans) state->leave({});
  });
  retire_others(2000);
  EXPECT_EQ(alive(), 0);
}

TEST_F(StateLifetime, AStateMayOwnTheLastHandleOfAnother) {
  auto outer = PolicyState::make<WatchedState>(make());
  EXPECT_EQ(alive(), 1);
  outer.reset();
  EXPECT_EQ(alive(), 0);
}

}  // namespace
}  // namespace ballast::test
