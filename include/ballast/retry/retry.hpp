// Tries failed work again. Making one declares the work safe to repeat, unless a call says otherwise.
//
//   ballast::Retry retry{{.max_attempts = 4}};
//   auto profile = retry.call([&] { return fetch_profile(user); });
//
// A copyable handle to shared state, safe from any thread. It waits on the caller's thread.
#pragma once

#include "ballast/call/policy.hpp"
#include "ballast/pipeline/snapshot.hpp"
#include "ballast/retry/options.hpp"

namespace ballast {

class Retry : public Policy {
 public:
  /// Throws `std::invalid_argument`, naming every option that is wrong.
  explicit Retry(const RetryOptions& options = {}, const Clock& clock = {});

  [[nodiscard]] CallSnapshot snapshot() const noexcept;
};

}  // namespace ballast
