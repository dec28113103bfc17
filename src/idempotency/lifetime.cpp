#include "ballast/idempotency/lifetime.hpp"

#include <algorithm>
#include <limits>

#include "hedge/hedge_rules.hpp"
#include "retry/backoff_schedule.hpp"
#include "time/duration_text.hpp"

namespace ballast::idempotency {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds unlimited{std::numeric_limits<double>::infinity()};

Seconds or_unlimited(const std::optional<Duration>& limit) noexcept {
  return limit ? Seconds{limit->get()} : unlimited;
}

Seconds longest_attempt(const PipelineOptions& client) noexcept {
  Seconds longest = or_unlimited(client.timeout);
  if (const RateLimiterOptions* rate = client.rate_limit.options()) longest += rate->max_wait.get();
  if (const BulkheadOptions* queue = client.bulkhead.options(); queue != nullptr && queue->max_queued > 0) {
    longest += queue->max_wait.value_or(std::chrono::seconds{1}).get();
  }
  return longest;
}

/// Past the first thousand, each wait is taken to be as long as any can be.
Seconds longest_waits(const RetryOptions& retry) noexcept {
  detail::BackoffProgress progress;
  const auto next = [&] {
    return std::max(detail::next_wait(retry.backoff, progress, 1), retry.max_requested_wait.get());
  };
  Seconds total{};
  int left = retry.max_attempts - 1;
  for (; left > 0 && progress.waits < 1000; --left) total += next();
  progress.waits = std::numeric_limits<int>::max();
  return total + left * Seconds{next()};
}

}  // namespace

std::optional<std::string> check_lifetime(const Options& store, const PipelineOptions& client) {
  const HedgeOptions* hedge = client.hedge.options();
  if (!client.retry && hedge == nullptr) return std::nullopt;
  const RetryOptions retry = hedge != nullptr ? detail::as_retry(*hedge) : *client.retry.options();
  const Seconds window = std::min(or_unlimited(client.deadline),
                                  retry.max_attempts * longest_attempt(client) + longest_waits(retry));
  if (retry.max_attempts == 1 || window <= store.lifetime.get()) return std::nullopt;

  const std::string kept = "idempotency records are kept for " + detail::duration_text(store.lifetime.get());
  if (window == unlimited)
    return kept + ", but the client has no deadline or timeout, so a retry may come at any time";
  return kept + ", but the client may retry for " + detail::duration_text(Duration{window}.get()) +
         "; lengthen the lifetime or shorten its deadline";
}

}  // namespace ballast::idempotency
