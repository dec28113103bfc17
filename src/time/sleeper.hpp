// How a blocking caller waits.
#pragma once

#include <condition_variable>
#include <mutex>

#include "ballast/time/clock.hpp"

namespace ballast::detail {

/// Each wait ends at its time or at `wake()`, which is remembered if it comes first.
class Sleeper {
 public:
  /// Waits for time to pass; a manual clock may jump there.
  void sleep_until(const Clock& clock, TimePoint time);
  /// Waits for another thread's work, which no clock can hurry.
  void wait_until(const Clock& clock, TimePoint time);
  void wake() noexcept;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool woken_ = false;
};

}  // namespace ballast::detail
