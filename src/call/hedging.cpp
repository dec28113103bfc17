// The decisions that let a call's attempts overlap. A hedge is an attempt whose backoff starts when the one
// before it does, and which is dropped rather than refused.
#include <algorithm>

#include "ballast/call/steps.hpp"
#include "pipeline/pipeline_core.hpp"

namespace ballast {

void Call::plan_hedge() noexcept {
  const detail::PipelineCore& pipeline = *stages_.pipeline;
  const RetryOptions& options = pipeline.retry->options();
  const TimePoint now = scope_.clock_.now();
  if (ending_.attempts == 1) began_ = now;
  if (barred_ || ending_.attempts >= options.max_attempts) return;

  retry_at_ = detail::later(now, pipeline.hedge->delay());
  if (fits_deadline(retry_at_)) phase_ = Phase::wants_attempt;
}

bool Call::grant_hedge() noexcept {
  detail::PipelineCore& pipeline = *stages_.pipeline;
  detail::BudgetCore* budget = pipeline.budget;
  bool granted = pipeline.hedge->take();
  if (granted && budget != nullptr && !budget->grant(budget->affordable())) {
    pipeline.hedge->give_back();
    granted = false;
  }
  if (!granted) ++pipeline.hedges_denied;
  if (granted && budget != nullptr) ++budget_places_;
  return granted;
}

void Call::hedge_started() noexcept {
  ++stages_.pipeline->hedges;
  state_.announce(EventKind::hedging, [&](Event& event) { event.attempt = ending_.attempts; });
}

void Call::hedged_call_succeeded(bool by_hedge, Outcome outcome) noexcept {
  detail::PipelineCore& pipeline = *stages_.pipeline;
  if (by_hedge) ++pipeline.hedges_won;
  if (pipeline.hedge->measures_latency() && outcome == Outcome::success) {
    pipeline.hedge->record_latency(scope_.clock_.now() - began_);
  }
}

bool Attempt::pass_hedge_limits() noexcept {
  if (call_.barred_ || call_.scope_.unsafe_runs_ > 0) return false;
  // One that replaces a failed attempt adds no load, and the budget has agreed to it.
  took_share_ = !call_.retry_granted_ && call_.grant_hedge();
  is_hedge_ = call_.retry_granted_ || took_share_;
  return is_hedge_;
}

void Attempt::return_hedge() noexcept {
  if (std::exchange(took_share_, false)) call_.stages_.pipeline->hedge->give_back();
  call_.release_budget(std::min(call_.budget_places_, 1));
}

void Attempt::confirm() noexcept {
  if (is_hedge_) call_.hedge_started();
}

}  // namespace ballast
