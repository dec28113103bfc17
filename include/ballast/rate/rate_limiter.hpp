// Limits how often calls start: a bucket of `burst` tokens that refills at `per_second`.
//
//   ballast::RateLimiter limiter{{.per_second = 100, .burst = 10}};
//   if (limiter.try_acquire()) send();
//
// A copyable handle to shared state, safe from any thread and free of locks. The bucket starts full.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ballast/call/policy.hpp"

namespace ballast {

struct RateLimiterOptions {
  /// Shown in errors and events. Inside a pipeline it defaults to the pipeline's.
  std::string name{};
  /// Required: from 0.000001 to 1,000,000,000. One an hour is `1.0 / 3600`.
  double per_second = 0;
  /// How many may start at once after a quiet time; 1 spaces calls evenly. Unset, one second's worth.
  std::optional<std::int64_t> burst{};
  /// How long `call` may wait for a token. A call whose turn would come later, or past its deadline, is
  /// refused at once.
  Duration max_wait{};
};

struct RateLimiterSnapshot {
  std::int64_t available = 0;  ///< whole tokens in the bucket
  std::uint64_t admitted = 0;  ///< at once or after a wait
  std::uint64_t delayed = 0;
  std::uint64_t refused = 0;
};

class RateLimiter : public Policy {
 public:
  /// Throws `std::invalid_argument`, naming every option that is wrong.
  explicit RateLimiter(const RateLimiterOptions& options, const Clock& clock = {});

  /// Takes a token if one is there. Never waits.
  [[nodiscard]] bool try_acquire() const noexcept;

  [[nodiscard]] RateLimiterSnapshot snapshot() const noexcept;
};

}  // namespace ballast
