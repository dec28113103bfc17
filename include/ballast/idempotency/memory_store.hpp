// Idempotency records in this process's memory: for tests, and for effects that a restart forgets too.
//
//   ballast::idempotency::MemoryStore store{{.duplicates = ballast::idempotency::Duplicates::wait}};
//   auto answer = store.once(request, [&] { return add_to_basket(item); });
//
// A copyable handle to shared state, safe from any thread.
#pragma once

#include "ballast/idempotency/store.hpp"

namespace ballast::idempotency {

/// New keys are refused as `full` once either is reached. Calls under way still store their results.
struct MemoryLimits {
  std::size_t max_records = 1'000'000;
  std::size_t max_bytes = std::size_t{1} << 30;  ///< of scopes, keys, fingerprints and results
};

class MemoryStore : public Store {
 public:
  /// Throws `std::invalid_argument`, naming every option that is wrong.
  explicit MemoryStore(const Options& options = {}, const MemoryLimits& limits = {}, const Clock& clock = {});

  /// There is no transaction, so a handler that throws or returns `retryable` must undo its own effect.
  Answer once(const Request& request, const std::function<Handled()>& handler) const {
    return transact(request, [&](void* /*no_connection*/) { return handler(); });
  }
};

}  // namespace ballast::idempotency
