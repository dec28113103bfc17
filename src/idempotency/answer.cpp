#include "ballast/idempotency/answer.hpp"

namespace ballast::idempotency {

std::string_view to_string(Status status) noexcept {
  switch (status) {
    case Status::executed: return "executed";
    case Status::replayed: return "replayed";
    case Status::retryable: return "retryable";
    case Status::in_progress: return "in_progress";
    case Status::mismatch: return "mismatch";
    case Status::invalid: return "invalid";
    case Status::outcome_unknown: return "outcome_unknown";
    case Status::lost: return "lost";
    case Status::too_large: return "too_large";
    case Status::full: return "full";
    case Status::unavailable: return "unavailable";
  }
  return "unknown";
}

}  // namespace ballast::idempotency
