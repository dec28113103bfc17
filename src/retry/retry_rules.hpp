// A pipeline's retry stage: its options, its budget and its jitter.
#pragma once

#include <optional>

#include "ballast/retry/options.hpp"
#include "retry/backoff_schedule.hpp"
#include "retry/budget_core.hpp"
#include "retry/random.hpp"

namespace ballast::detail {

void check(const BudgetChoice& budget, Faults& faults);
void check(const RetryOptions& options, Faults& faults);

class RetryRules {
 public:
  RetryRules(const RetryOptions& options, const Clock& clock);

  [[nodiscard]] const RetryOptions& options() const noexcept { return options_; }
  [[nodiscard]] const std::optional<RetryBudget>& budget() const noexcept { return budget_; }

  /// How long to wait after a failure. Empty if the server asked for too long.
  std::optional<Nanos> wait_after(const Verdict& verdict, BackoffProgress& progress) noexcept;

 private:
  RetryOptions options_;
  std::optional<RetryBudget> budget_;
  Random random_;
};

}  // namespace ballast::detail
