#include "idempotency/backend.hpp"

#include <algorithm>

namespace ballast::idempotency {

void require_format(std::int64_t found) {
  if (found == format_version) return;
  throw std::runtime_error{"ballast: the idempotency records are of format " + std::to_string(found) +
                           ", but this Ballast reads format " + std::to_string(format_version) +
                           (found > format_version ? "; upgrade Ballast" : "") + ". Nothing was changed."};
}

Patience Backend::patience(const Context* context) const noexcept {
  detail::Nanos wait = options.max_wait.get();
  detail::Nanos silent = options.lease.get();
  if (context != nullptr && context->deadline()) {
    wait = std::min<detail::Nanos>(wait, context->remaining());
    silent = std::max<detail::Nanos>(silent, context->remaining());
  }
  return {detail::later(std::chrono::steady_clock::now(), wait), silent};
}

void check(const Options& options, detail::Faults& faults) {
  const auto up_to = [&](std::string_view option, Duration value, Duration longest,
                         std::string_view allowed) {
    faults.require(value > Duration{} && value <= longest, option, value, allowed);
  };
  up_to("lifetime", options.lifetime, std::chrono::years{10}, "above 0 and at most 10 years");
  up_to("max_wait", options.max_wait, std::chrono::days{24}, "above 0 and at most 24 days");
  up_to("lease", options.lease, std::chrono::days{24}, "above 0 and at most 24 days");
  faults.within("max_result_bytes", static_cast<double>(options.max_result_bytes), 1, 1 << 29);
}

}  // namespace ballast::idempotency
