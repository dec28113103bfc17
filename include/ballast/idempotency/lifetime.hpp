// Checks that records outlive the retries of the clients that depend on them.
//
//   if (auto warning = ballast::idempotency::check_lifetime(store_options, client_options)) log(*warning);
//
// Safe from any thread.
#pragma once

#include <optional>
#include <string>

#include "ballast/idempotency/store.hpp"
#include "ballast/pipeline/pipeline.hpp"

namespace ballast::idempotency {

/// A message if a call through such a pipeline could still be retrying when its record has expired.
[[nodiscard]] std::optional<std::string> check_lifetime(const Options& store, const PipelineOptions& client);

}  // namespace ballast::idempotency
