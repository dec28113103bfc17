#include <gtest/gtest.h>

#include <atomic>
#include <memory>

#include "ballast/breaker/circuit_breaker.hpp"
#include "ballast/time/manual_clock.hpp"
#include "state/together.hpp"

namespace ballast::test {
namespace {

CircuitBreaker brittle_breaker() { return CircuitBreaker{{.trip = ConsecutiveFailures{1}}, ManualClock{}}; }

/// Checks that each transition starts where the last ended, and that it is told by one thread at a time.
class Chain {
 public:
  void operator()(const Event& event) {
    EXPECT_FALSE(busy_.exchange(true, std::memory_order_relaxed));
    EXPECT_EQ(event.transition.from, std::exchange(state, event.transition.to));
    ++length;
    busy_.store(false, std::memory_order_relaxed);
  }

  State state = State::closed;
  std::uint64_t length = 0;

 private:
  std::atomic<bool> busy_ = false;
};

TEST(ListenersUnderThreads, TransitionsFormOneChainWhileAnotherListenerLeaves) {
  const CircuitBreaker breaker = brittle_breaker();
  Chain staying;
  auto leaving = std::make_unique<Chain>();
  std::atomic<bool> has_left = false;
  const Subscription first = breaker.on_state_change(std::ref(staying));
  Subscription second = breaker.on_state_change([&](const Event& event) {
    ASSERT_FALSE(has_left);
    (*leaving)(event);
  });

  together(2, [&](std::size_t thread) {
    for (int round = 0; round < 10'000; ++round) {
      breaker.try_acquire().record(Outcome::failure);
      breaker.reset();
      if (thread == 0 && round == 5000) {
        second.cancel();
        has_left = true;
        leaving.reset();
      }
    }
  });
  EXPECT_EQ(staying.state, breaker.state());
  EXPECT_EQ(staying.length, breaker.snapshot().transitions);
  EXPECT_GT(staying.length, 1000U);
  EXPECT_EQ(first.dropped(), 0U);
}

TEST(ListenersUnderThreads, ABlockedListenerHoldsUpNeitherCallsNorTransitions) {
  const CircuitBreaker breaker = brittle_breaker();
  std::latch entered{1};
  std::latch released{1};
  Chain chain;
  const Subscription subscription = breaker.on_state_change([&](const Event& event) {
    chain(event);
    if (chain.length > 1) return;
    entered.count_down();
    released.wait();
  });
  std::jthread tripper{[&] { breaker.force_open(); }};
  entered.wait();
  breaker.reset();
  EXPECT_TRUE(breaker.call([] {}));
  released.count_down();
  tripper.join();
  EXPECT_EQ(chain.length, 2U);
}

TEST(ListenersUnderThreads, CancelWaitsForARunningListener) {
  const CircuitBreaker breaker = brittle_breaker();
  std::latch entered{1};
  std::latch cancelling{1};
  std::atomic<bool> finished = false;
  Subscription subscription = breaker.on_state_change([&](const Event&) {
    entered.count_down();
    cancelling.wait();
    for (int chance = 0; chance < 100; ++chance) std::this_thread::yield();
    finished = true;
  });
  const std::jthread tripper{[&] { breaker.force_open(); }};
  entered.wait();
  cancelling.count_down();
  subscription.cancel();
  EXPECT_TRUE(finished);
}

TEST(ListenersUnderThreads, EveryRefusalIsHeardOnceWhileOthersSubscribeAndLeave) {
  const CircuitBreaker breaker = brittle_breaker();
  breaker.force_open();
  std::uint64_t refusals = 0;
  const Subscription counting = breaker.subscribe([&](const Event&) { ++refusals; }, {EventKind::refused});
  together(6, [&](std::size_t thread) {
    for (int call = 0; call < 2000; ++call) {
      const Subscription brief = thread < 2 ? breaker.subscribe([](const Event&) {}) : Subscription{};
      const Permit refused = breaker.try_acquire();
    }
  });
  EXPECT_EQ(refusals, 12'000U);
}

TEST(ListenersUnderThreads, TwoBreakersListenersMayOperateEachOther) {
  const std::array breakers{brittle_breaker(), brittle_breaker()};
  std::array<Chain, 2> chains;
  std::array<Subscription, 2> subscriptions;
  for (std::size_t side = 0; side < 2; ++side) {
    subscriptions[side] = breakers[side].on_state_change([&, side](const Event& event) {
      chains[side](event);
      if (event.transition.to == State::forced_open) breakers[1 - side].disable();
    });
  }
  together(4, [&](std::size_t thread) {
    for (int round = 0; round < 1000; ++round) {
      breakers[thread % 2].force_open();
      breakers[thread % 2].reset();
    }
  });
  for (std::size_t side = 0; side < 2; ++side) {
    EXPECT_EQ(chains[side].length, breakers[side].snapshot().transitions);
  }
}

TEST(ListenersUnderThreads, ABusyListenerMayWaitForAThreadThatUsesThePolicy) {
  const CircuitBreaker breaker = brittle_breaker();
  breaker.force_open();
  const auto be_refused = [&] { const Permit refused = breaker.try_acquire(); };
  int heard = 0;
  const Subscription subscription = breaker.subscribe([&](const Event&) {
    if (++heard < 20) std::thread{be_refused}.join();
  });
  be_refused();
  EXPECT_EQ(heard, 20);
}

}  // namespace
}  // namespace ballast::test
