// Drives a breaker from a short script, so that a test's table shows its whole history.
#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "ballast/breaker/circuit_breaker.hpp"
#include "ballast/time/manual_clock.hpp"

namespace ballast::test {

using namespace std::chrono_literals;

inline constexpr auto slow_call = 101ms;

/// One call for each letter: s succeeds, f fails, i is ignored, and S, F and I do so after `slow_call`.
/// At r a call must be refused, and at a dot a second passes.
inline void play(const CircuitBreaker& breaker, const ManualClock& clock, std::string_view script) {
  for (std::size_t place = 0; place < script.size(); ++place) {
    const char letter = script[place];
    if (letter == '.') {
      clock.advance(1s);
      continue;
    }
    Permit permit = breaker.try_acquire();
    ASSERT_EQ(static_cast<bool>(permit), letter != 'r') << "at letter " << place << " of " << script;
    if (letter < 'a') clock.advance(slow_call);
    if (letter == 's' || letter == 'S') permit.record(Outcome::success);
    if (letter == 'f' || letter == 'F') permit.record(Outcome::failure);
  }
}

inline std::string times(std::size_t count, std::string_view script) {
  std::string repeated;
  while (count-- > 0) repeated += script;
  return repeated;
}

/// Calls, failures and slow calls.
inline std::vector<std::uint64_t> window_of(const CircuitBreaker& breaker) {
  const BreakerSnapshot snapshot = breaker.snapshot();
  return {snapshot.window_calls, snapshot.window_failures, snapshot.window_slow};
}

/// A breaker on its own clock, with a log of its transitions.
struct Rig {
  explicit Rig(const BreakerOptions& options) : breaker{options, clock} {}

  void play(std::string_view script) const { test::play(breaker, clock, script); }
  [[nodiscard]] State state() const { return breaker.state(); }

  /// The permit of a call that must be admitted.
  Permit start() const {
    Permit permit = breaker.try_acquire();
    EXPECT_TRUE(static_cast<bool>(permit));
    return permit;
  }

  /// Reaches `open` and `half_open` only if two failures open the breaker for a second.
  void steer(State state) const {
    switch (state) {
      case State::closed: return breaker.reset();
      case State::open: return play("ff");
      case State::half_open: return play("ff.i");
      case State::disabled: return breaker.disable();
      case State::forced_open: return breaker.force_open();
      case State::metrics_only: return breaker.metrics_only();
    }
  }

  /// Lets exactly the open time pass, and returns it.
  std::chrono::nanoseconds wait_out() const {  // NOLINT(modernize-use-nodiscard): some tests only wait
    const std::chrono::nanoseconds wait = breaker.snapshot().retry_after.value();
    clock.advance(wait);
    return wait;
  }

  ManualClock clock;
  CircuitBreaker breaker;
  mutable std::vector<Transition> transitions;
  Subscription logging =
      breaker.on_state_change([this](const Event& event) { transitions.push_back(event.transition); });
};

/// Opens on one failure, for a second.
inline BreakerOptions hair_trigger(int probes = 1) {
  return {.trip = ConsecutiveFailures{1}, .open_for = 1s, .probes = probes};
}

}  // namespace ballast::test
