// Cuts the tail of a dependency's latency by racing a second attempt against a slow one. Making one declares
// the work safe to repeat, unless a call says otherwise.
//
//   ballast::Hedge hedge{{.after = 20ms}};
//   auto hits = hedge.call_on(pool, [query] { return search(query); });
//
// A copyable handle to shared state, safe from any thread. Only pooled and asynchronous calls overlap their
// attempts; `call` starts the next only after a failure.
#pragma once

#include "ballast/call/policy.hpp"
#include "ballast/hedge/options.hpp"
#include "ballast/pipeline/snapshot.hpp"

namespace ballast {

class Hedge : public Policy {
 public:
  /// Throws `std::invalid_argument`, naming every option that is wrong.
  explicit Hedge(const HedgeOptions& options = {}, const Clock& clock = {});

  [[nodiscard]] CallSnapshot snapshot() const noexcept;
};

}  // namespace ballast
