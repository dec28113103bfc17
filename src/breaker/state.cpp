#include "ballast/breaker/state.hpp"

namespace ballast {

std::string_view to_string(State state) noexcept {
  switch (state) {
    case State::closed: return "closed";
    case State::open: return "open";
    case State::half_open: return "half_open";
    case State::disabled: return "disabled";
    case State::forced_open: return "forced_open";
    case State::metrics_only: return "metrics_only";
  }
  return "unknown";
}

std::string_view to_string(TransitionReason reason) noexcept {
  switch (reason) {
    case TransitionReason::consecutive_failures: return "consecutive_failures";
    case TransitionReason::failure_rate: return "failure_rate";
    case TransitionReason::slow_call_rate: return "slow_call_rate";
    case TransitionReason::open_time_passed: return "open_time_passed";
    case TransitionReason::probes_failed: return "probes_failed";
    case TransitionReason::probes_succeeded: return "probes_succeeded";
    case TransitionReason::manual: return "manual";
  }
  return "unknown";
}

}  // namespace ballast
