// The calls that a breaker is judging, and the rates that it judges them by.
#pragma once

#include <cstdint>
#include <optional>

#include "ballast/breaker/state.hpp"

namespace ballast::detail {

/// One recorded call.
struct Sample {
  bool failed = false;
  bool slow = false;
};

struct Counts {
  std::uint64_t calls = 0;
  std::uint64_t failures = 0;
  std::uint64_t slow = 0;

  void add(Sample sample) noexcept {
    ++calls;
    failures += sample.failed ? 1 : 0;
    slow += sample.slow ? 1 : 0;
  }
};

class Thresholds {
 public:
  constexpr Thresholds(double failure_rate, double slow_rate) noexcept
      : failure_rate_{failure_rate * tolerance}, slow_rate_{slow_rate * tolerance} {}

  /// Which rate is at or above its threshold, if one is. There must be a call.
  [[nodiscard]] std::optional<TransitionReason> met_by(const Counts& counts) const noexcept {
    if (real(counts.failures) >= failure_rate_ * real(counts.calls)) return TransitionReason::failure_rate;
    if (real(counts.slow) >= slow_rate_ * real(counts.calls)) return TransitionReason::slow_call_rate;
    return std::nullopt;
  }

 private:
  // 7 of 100 must meet 0.07, which as a double is slightly more.
  static constexpr double tolerance = 1 - 1e-14;

  static double real(std::uint64_t count) noexcept {
    return static_cast<double>(static_cast<std::int64_t>(count));
  }

  double failure_rate_;
  double slow_rate_;
};

}  // namespace ballast::detail
