// A clock for tests: it starts at 0 and moves only when told to, so no test has to sleep.
//
//   ballast::ManualClock clock;
//   ballast::CircuitBreaker breaker{{.open_for = 10s}, clock};
//   clock.advance(10s);
//
// Copies share one time, from any thread, and policies keep it alive.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ballast/time/clock.hpp"

namespace ballast {

class ManualClock : public Clock {
 public:
  /// What happens to a call that has to wait: for a backoff, a rate limit or a bulkhead's queue.
  enum class Sleep : std::uint8_t {
    advances,  ///< the clock jumps to the end of the wait
    holds,     ///< the call waits until another thread advances the clock
  };

  ManualClock() : ManualClock{Sleep::advances} {}
  explicit ManualClock(Sleep sleep);

  /// Moves time on. Timeouts fire and sleepers wake in order, each at its own time.
  /// Throws `std::invalid_argument` for a negative length.
  void advance(Duration length) const;

  /// Waits as a policy would. Use it in fake work that should take time.
  void sleep_for(Duration length) const;

  /// How many calls are waiting on this clock.
  [[nodiscard]] std::size_t sleepers() const;

  /// Blocks until at least `count` calls are waiting, so that a test can then advance or cancel.
  void wait_for_sleepers(std::size_t count) const;
};

}  // namespace ballast
