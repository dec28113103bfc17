// How often and how soon failed work is tried again. Jitter and a budget are on by default.
//
//   ballast::RetryOptions{.max_attempts = 4, .backoff = {.initial = 50ms}}
//
// A plain value, copied and checked when the policy is made.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "ballast/retry/backoff.hpp"
#include "ballast/retry/budget.hpp"

namespace ballast {

struct RetryOptions {
  /// The first attempt included.
  int max_attempts = 3;
  Backoff backoff{};
  /// A rule, for a budget of this policy's own, or a `RetryBudget` to share.
  BudgetChoice budget{};
  /// A wait that the server asks for replaces the backoff. If it is longer than this, the call ends at once.
  Duration max_requested_wait = std::chrono::seconds{60};
  /// A retry is made only if it would start with at least this much of the deadline left.
  Duration min_time_left = std::chrono::milliseconds{1};
  /// Retry even under a `.parent` that retries too, which multiplies the attempts.
  bool when_nested = false;
  /// Makes the jitter repeatable.
  std::optional<std::uint64_t> seed{};
};

}  // namespace ballast
