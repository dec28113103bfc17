// When a slow attempt gets a rival. The first success wins and the others are cancelled.
//
//   ballast::HedgeOptions{.after = 20ms}
//   ballast::HedgeOptions{.after = ballast::Percentile{0.99}, .max_attempts = 3}
//
// A plain value, copied and checked when the policy is made.
#pragma once

#include <variant>

#include "ballast/retry/budget.hpp"

namespace ballast {

/// Longer than this share of the last 1,000 calls took: 0.5 to 0.999. Nothing is hedged until 20 have ended.
struct Percentile {
  double share = 0.95;
};

struct HedgeOptions {
  /// How long after an attempt starts the next one may. A failure brings the next one forward.
  std::variant<Percentile, Duration> after{};
  /// The first attempt included: 2 to 100.
  int max_attempts = 2;
  /// Hedges are at most this share of calls, after an allowance of 10.
  double max_share = 0.1;
  /// As for retries: a rule, for a budget of this policy's own, or a `RetryBudget` to share.
  BudgetChoice budget{};
  /// Hedge even under a `.parent` that retries or hedges too.
  bool when_nested = false;
};

}  // namespace ballast
