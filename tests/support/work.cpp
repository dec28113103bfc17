#include "support/work.hpp"

#include <algorithm>
#include <ostream>
#include <utility>

namespace ballast::test {

Answer call(const Policy& policy, const Work& work, const CallOptions& options) {
  return policy.call(options, work);
}

Answer call_nested(const Policy& policy, const NestedWork& work, const CallOptions& options) {
  return policy.call(options, work);
}

Answer call_through(const Policy& outer, const Policy& inner, const Work& work) {
  return call_nested(outer, [&](Context& context) { return call(inner, work, {.parent = &context}); });
}

Answer call_on(const Policy& policy, const ThreadPool& pool, Work work, const CallOptions& options) {
  return policy.call_on(pool, options, std::move(work));
}

int call_times(int count, const Policy& policy, const Work& work, const CallOptions& options) {
  int values = 0;
  for (int i = 0; i < count; ++i) values += call(policy, work, options) ? 1 : 0;
  return values;
}

Reply succeed(Context& /*context*/) { return {}; }

Reply fail(Context& /*context*/) { return {Verdict::failure()}; }

Work hang(const ManualClock& clock) {
  return [clock](Context& context) {
    clock.advance(context.deadline().value() - clock.now());
    context.give_up();
    return Reply{};
  };
}

Work take(const ManualClock& clock, Duration length, Verdict verdict) {
  return [=](Context& /*context*/) {
    clock.advance(length);
    return Reply{verdict};
  };
}

Work answer(Verdict verdict) {
  return [verdict](Context& /*context*/) { return Reply{verdict}; };
}

Script::Script(Clock clock, std::vector<Verdict> verdicts)
    : clock_{std::move(clock)}, verdicts_{std::move(verdicts)} {}

Work Script::work() {
  return [this](Context& /*context*/) {
    starts_.push_back(millis(clock_));
    return Reply{verdicts_[std::min(starts_.size(), verdicts_.size()) - 1], static_cast<int>(starts_.size())};
  };
}

std::ostream& operator<<(std::ostream& out, const Stopped& stopped) {
  return out << to_string(stopped.kind) << " after " << stopped.attempts << ", " << to_string(stopped.reason);
}

Stopped turned_away(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::circuit_open: return {kind, 0, StopReason::circuit_open};
    case ErrorKind::bulkhead_full: return {kind, 0, StopReason::bulkhead_full};
    case ErrorKind::rate_limited: return {kind, 0, StopReason::rate_limited};
    case ErrorKind::timed_out: return {kind, 0, StopReason::deadline};
    case ErrorKind::cancelled: return {kind, 0, StopReason::cancelled};
    case ErrorKind::failed: break;
  }
  throw std::logic_error{"work that never ran cannot have failed"};
}

std::int64_t millis(const Clock& clock) { return clock.now().time_since_epoch() / 1ms; }

std::stop_token stopped_token() {
  std::stop_source source;
  source.request_stop();
  return source.get_token();
}

RetryOptions plain_retry(int max_attempts, Duration wait) {
  return {.max_attempts = max_attempts, .backoff = Backoff::constant(wait), .budget = NoBudget{}};
}

BreakerOptions opens_after(int failures, Duration open_for) {
  return {.trip = ConsecutiveFailures{failures}, .open_for = open_for};
}

}  // namespace ballast::test
