// The blocking driver and the Asio driver must tell the same story.
#include <sstream>

#include "loop.hpp"
#include "support/event_log.hpp"

namespace ballast::test {
namespace {

struct Scenario {
  std::string name;
  PipelineOptions options;
  std::vector<Act> acts;
  std::string mentions;  ///< shows that the scenario gets where its name says
  CallOptions call{};
};

void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.name; }

std::vector<Scenario> scenarios() {
  const Act good{10ms};
  const Act bad{10ms, Verdict::failure()};
  const Act endless{1h};
  const RetryOptions retry = plain_retry(3);
  const RetryOptions thrifty{.backoff = Backoff::constant(10ms), .budget = TokenBudget{.max_tokens = 4}};
  const BreakerOptions breaker = opens_after(4, 50ms);
  const RateLimiterOptions patient{.per_second = 10, .burst = 1, .max_wait = 1s};
  const RateLimiterOptions strict{.per_second = 1, .burst = 2};
  return {
      {"healthy", {.retry = retry, .breaker = breaker, .bulkhead = BulkheadOptions{}}, {good}, "value 4"},
      {"recovers", {.retry = retry}, {bad, bad, good}, "value 3"},
      {"exhausted", {.retry = retry}, {bad}, "attempts_used"},
      {"permanent", {.retry = retry, .breaker = breaker}, {{10ms, Verdict::permanent()}}, "not_retryable"},
      {"mistake", {.retry = retry, .breaker = breaker}, {{10ms, Verdict::mistake()}}, "not_retryable"},
      {"ignored", {.breaker = breaker}, {{10ms, Verdict::ignored()}}, "value 1"},
      {"server_wait", {.retry = retry}, {{0ms, Verdict::failure().wait(500ms)}, good}, "started 500"},
      {"long_wait", {.retry = retry}, {{0ms, Verdict::failure().wait(1h)}}, "wait_too_long"},
      {"budget", {.retry = thrifty}, {bad}, "budget_empty"},
      {"opens", {.retry = retry, .breaker = opens_after(2)}, {bad}, "circuit_open"},
      {"probes", {.retry = retry, .breaker = breaker}, {bad, bad, bad, bad, good}, "half_open"},
      {"timeouts", {.retry = retry, .breaker = breaker, .timeout = 50ms}, {endless}, "timed_out after 3"},
      {"deadline", {.deadline = 150ms, .retry = retry}, {bad, endless}, "timed_out after 2, deadline"},
      {"hang", {.breaker = opens_after(2)}, {endless}, "circuit_open", {.deadline = 1s}},
      {"impatience", {.breaker = opens_after(2)}, {endless}, "deadline", {.deadline = 20ms}},
      {"spent", {.retry = retry}, {good}, "timed_out after 0", {.deadline = 0ms}},
      {"cancelled", {.retry = retry}, {good}, "cancelled after 0", {.stop = stopped_token()}},
      {"unsafe", {.retry = retry}, {{0ms, Verdict::unsent()}, bad}, "unsafe", {.idempotent = false}},
      {"rate_wait", {.retry = plain_retry(3, 10ms), .rate_limit = patient}, {bad, good}, "started 300"},
      {"rate_refusal", {.retry = retry, .rate_limit = strict}, {bad}, "failed after 2, rate_limited"},
      {"hedge_after_failure", {.hedge = HedgeOptions{.after = 50ms}}, {bad, good}, "started 10"},
  };
}

std::string story(const Pipeline& pipeline, const Dependency& server, const std::function<Answer()>& call) {
  std::ostringstream out;
  const EventLog log{pipeline};
  for (int i = 0; i < 4; ++i) {
    const Answer answer = call();
    if (answer) {
      out << "value " << answer->body << " after " << answer.attempts() << " late " << answer.late() << '\n';
    } else {
      out << *stopped(answer) << ": " << answer.error().message() << answer.error().may_have_run() << '\n';
    }
  }
  for (const std::int64_t start : server.starts) out << "started " << start << '\n';
  for (const Event& event : log.events())
    out << event.time.time_since_epoch().count() << ' ' << to_string(event) << '\n';
  const CallSnapshot calls = pipeline.snapshot();
  const BreakerSnapshot breaker = pipeline.breaker() ? pipeline.breaker()->snapshot() : BreakerSnapshot{};
  for (const std::uint64_t count :
       {calls.in_progress, calls.succeeded, calls.failed, calls.refused, calls.timed_out, calls.cancelled,
        calls.retries, calls.retries_denied, calls.attempt_timeouts, breaker.succeeded, breaker.failed,
        breaker.ignored, breaker.refused, breaker.transitions}) {
    out << count << ' ';
  }
  return out.str();
}

class Parity : public testing::TestWithParam<Scenario> {};
INSTANTIATE_TEST_SUITE_P(Of, Parity, testing::ValuesIn(scenarios()), testing::PrintToStringParamName());

TEST_P(Parity, ResultsEventsAndCountersAreTheSame) {
  const Scenario& scenario = GetParam();
  const ManualClock clock;
  const Pipeline blocking{scenario.options, clock};
  Dependency model{clock, scenario.acts};
  const std::string expected =
      story(blocking, model, [&] { return call(blocking, model.blocking_work(clock), scenario.call); });
  EXPECT_NE(expected.find(scenario.mentions), std::string::npos) << expected;

  for (const Entry entry : {Entry::co_call, Entry::uncancellable_co_call, Entry::async_call}) {
    Loop loop;
    const Pipeline pipeline{scenario.options, loop.clock};
    Dependency& server = loop.dependency(scenario.acts);
    const auto call_and_wait = [&] {
      const Pending& pending = loop.start_by(entry, pipeline, server.work(), scenario.call);
      while (!pending.done() && millis(loop.clock) < 10'000) loop.pass(5ms);
      return pending.answer.value();
    };
    EXPECT_EQ(story(pipeline, server, call_and_wait), expected) << name_of(entry);
    EXPECT_TRUE(loop.idle());
  }
}

}  // namespace
}  // namespace ballast::test
