#include "ballast/retry/retry.hpp"

#include "pipeline/pipeline_core.hpp"

namespace ballast {
namespace {

std::shared_ptr<detail::PolicyState> make_retry(const RetryOptions& options, const Clock& clock) {
  detail::Faults faults{"retry", {}};
  detail::check(options, faults);
  faults.raise_if_any();
  return detail::make_pipeline({.name = "retry", .retry = options}, clock);
}

}  // namespace

Retry::Retry(const RetryOptions& options, const Clock& clock) : Policy{make_retry(options, clock)} {}

CallSnapshot Retry::snapshot() const noexcept { return detail::pipeline_of(*this).snapshot(); }

}  // namespace ballast
