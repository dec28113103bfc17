// When a circuit breaker opens, for how long, and how it recovers. The defaults need no tuning.
//
//   ballast::BreakerOptions{.trip = ballast::ConsecutiveFailures{3}, .open_for = 10s, .probes = 1}
//
// Plain values, copied and checked when the breaker is made.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "ballast/retry/backoff.hpp"
#include "ballast/time/duration.hpp"

namespace ballast {

/// The default for `trip` and `open_for`: adapts to the dependency's usual error rate and to the traffic.
struct Adaptive {};

struct ConsecutiveFailures {
  int count = 5;
};

/// A window of the last calls: 1 to 10,000,000.
struct LastCalls {
  int count = 100;
};

/// A window of one bucket for each whole second of the clock: 1 to 86,400.
struct LastSeconds {
  int count = 10;
};

/// Opens when the window holds at least `minimum_calls` and either rate is at or above its threshold.
struct FailureRate {
  std::variant<LastCalls, LastSeconds> window = LastCalls{};
  /// Unset, 20 or the size of a smaller count window.
  std::optional<int> minimum_calls{};
  /// A share above 0 and at most 1.
  double threshold = 0.5;
  /// A call that takes longer is slow, whatever its outcome. Unset, calls are not timed.
  std::optional<Duration> slow_after{};
  double slow_threshold = 1.0;
};

enum class ProbeRule : std::uint8_t {
  all_succeed,   ///< any failure reopens, and all succeeding closes
  failure_rate,  ///< judged by the trip rule's rates once min(`minimum_calls`, `probes`) have answered
};

struct BreakerOptions {
  /// Shown in errors and events. Inside a pipeline it defaults to the pipeline's.
  std::string name{};
  std::variant<Adaptive, ConsecutiveFailures, FailureRate> trip{};
  /// A plain duration is exact; a backoff grows with each failed recovery.
  std::variant<Adaptive, Duration, Backoff> open_for{};
  /// How many calls half-open admits: 1 to 10,000.
  int probes = 1;
  ProbeRule probe_rule = ProbeRule::all_succeed;
  /// A probe that takes longer gives up its slot, though its answer still counts. Unset, 60 s or the
  /// attempt's timeout, whichever is longer.
  std::optional<Duration> max_probe_wait{};
  /// An attempt cut off by its caller counts as a failure if it ran this long and nothing else succeeded.
  Duration hang_after = std::chrono::milliseconds{500};
  /// Makes the jitter of the open time repeatable.
  std::optional<std::uint64_t> seed{};

  /// Resilience4j's defaults: 100 calls, 50%, slow after 60 s, open for 60 s, 10 probes judged by rate.
  static BreakerOptions resilience4j();
  /// Hystrix's defaults: 10 s, at least 20 calls, 50%, open for 5 s, one probe.
  static BreakerOptions hystrix();
};

}  // namespace ballast
