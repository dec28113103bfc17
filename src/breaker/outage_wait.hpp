// Chooses how long the default breaker stays open: about sqrt(2 x time down x
// gap between calls).
//
// Probing every w seconds through an outage of t seconds wastes t / w calls,
// and noticing the recovery w / 2 late refuses w / (2 x gap) good ones. That
// wait makes the sum smallest.
#pragma once

#include <chrono>
#include <cstdint>

namespace ballast::detail {

// Not thread-safe.
class OutageWait {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  // How long to stay open from `now`, after a trip or (`reopened`) a failed
  // probe. `arrivals` is the lifetime count of calls, recorded or refused.
  // `recent_calls` in `recent_span` is the traffic just before a trip; no calls
  // means unknown. `random` is uniform in [0, 1).
  [[nodiscard]] std::chrono::nanoseconds on_open(TimePoint now, bool reopened, std::uint64_t arrivals,
                                                 std::uint64_t recent_calls,
                                                 std::chrono::nanoseconds recent_span,
                                                 double random) noexcept;

  // A trip straight after this continues the same outage.
  void on_close(TimePoint now) noexcept;

 private:
  // Floating point, so that no pair of times can overflow.
  using Seconds = std::chrono::duration<double>;

  Seconds down_since_{};
  Seconds opened_at_{};
  Seconds closed_at_{};
  Seconds wait_{};  // the latest, before jitter; zero until the first trip
  std::uint64_t arrivals_at_open_ = 0;
};

}  // namespace ballast::detail
