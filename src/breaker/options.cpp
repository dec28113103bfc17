#include "ballast/breaker/options.hpp"

#include "breaker/breaker_core.hpp"

namespace ballast {

BreakerOptions BreakerOptions::resilience4j() {
  using std::chrono::seconds;
  return {.trip = FailureRate{.window = LastCalls{100}, .minimum_calls = 100, .slow_after = seconds{60}},
          .open_for = seconds{60},
          .probes = 10,
          .probe_rule = ProbeRule::failure_rate};
}

BreakerOptions BreakerOptions::hystrix() {
  return {.trip = FailureRate{.window = LastSeconds{10}, .minimum_calls = 20},
          .open_for = std::chrono::seconds{5},
          .probes = 1};
}

namespace detail {
namespace {

void check_rate(const FailureRate& rule, Faults& faults) {
  const auto* calls = std::get_if<LastCalls>(&rule.window);
  if (calls != nullptr) {
    faults.within("trip.window (calls)", calls->count, 1, 10'000'000);
  } else {
    faults.within("trip.window (seconds)", std::get<LastSeconds>(rule.window).count, 1, 86'400);
  }
  if (rule.minimum_calls) {
    faults.at_least("trip.minimum_calls", *rule.minimum_calls, 1);
    if (calls != nullptr && calls->count >= 1 && *rule.minimum_calls > calls->count) {
      faults.require(
          false, "trip.minimum_calls", *rule.minimum_calls,
          "at most the window's " + number_text(calls->count) + " calls, or the breaker could never open");
    }
  }
  faults.share("trip.threshold", rule.threshold);
  faults.share("trip.slow_threshold", rule.slow_threshold);
  if (rule.slow_after) {
    faults.positive("trip.slow_after", *rule.slow_after);
  } else if (rule.slow_threshold > 0 && rule.slow_threshold < 1) {
    faults.add("trip.slow_threshold", "is set, but no call is slow without trip.slow_after");
  }
}

}  // namespace

void check(const BreakerOptions& options, Faults& faults) {
  if (const auto* rate = std::get_if<FailureRate>(&options.trip)) check_rate(*rate, faults);
  if (const auto* run = std::get_if<ConsecutiveFailures>(&options.trip)) {
    faults.at_least("trip.count (consecutive failures)", run->count, 1);
    if (options.probe_rule == ProbeRule::failure_rate) {
      faults.add("probe_rule",
                 "is failure_rate, but ConsecutiveFailures has no rate; it must be all_succeed");
    }
  }
  if (const auto* fixed = std::get_if<Duration>(&options.open_for)) faults.positive("open_for", *fixed);
  if (const auto* backoff = std::get_if<Backoff>(&options.open_for)) {
    if (backoff->initial == Duration{}) faults.positive("open_for.initial", backoff->initial);
    check(*backoff, "open_for", faults);
  }
  faults.within("probes", options.probes, 1, 10'000);
  if (options.max_probe_wait) faults.positive("max_probe_wait", *options.max_probe_wait);
  faults.positive("hang_after", options.hang_after);
}

}  // namespace detail

}  // namespace ballast
