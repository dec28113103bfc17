// One type of work and one type of result for most tests, so that the drivers are compiled once.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <vector>

#include "ballast/ballast.hpp"

namespace ballast::test {

/// A dependency's reply, which carries its own verdict.
struct Reply {
  Verdict verdict{};
  int body = 0;
};

}  // namespace ballast::test

template <>
struct ballast::Classifier<ballast::test::Reply> {
  static Verdict classify(const test::Reply& reply) { return reply.verdict; }
};

namespace ballast::test {

using namespace std::chrono_literals;

using Answer = Result<Reply, Reply>;
using Work = std::function<Reply(Context&)>;
/// Work that returns the result of a call of its own.
using NestedWork = std::function<Answer(Context&)>;
using Millis = std::vector<std::int64_t>;

Answer call(const Policy& policy, const Work& work, const CallOptions& options = {});
Answer call_nested(const Policy& policy, const NestedWork& work, const CallOptions& options = {});
/// Calls `inner` from the work of `outer`, with `.parent` set.
Answer call_through(const Policy& outer, const Policy& inner, const Work& work);
Answer call_on(const Policy& policy, const ThreadPool& pool, Work work, const CallOptions& options = {});
/// Makes `count` calls and returns how many gave a value.
int call_times(int count, const Policy& policy, const Work& work, const CallOptions& options = {});

Reply succeed(Context& context);
Reply fail(Context& context);
/// Waits out its time limit on a manual clock, and gives up.
Work hang(const ManualClock& clock);
/// Takes `length` whatever its context says.
Work take(const ManualClock& clock, Duration length, Verdict verdict = {});
Work answer(Verdict verdict);

/// Answers with each verdict in turn, then repeats the last. A reply's body is its number, from 1.
class Script {
 public:
  Script(Clock clock, std::vector<Verdict> verdicts);

  [[nodiscard]] Work work();
  /// When each attempt started.
  [[nodiscard]] const Millis& starts() const { return starts_; }

 private:
  Clock clock_;
  std::vector<Verdict> verdicts_;
  Millis starts_;
};

/// How a call that has no value ended.
struct Stopped {
  Stopped(ErrorKind error, int started, StopReason why) : kind{error}, attempts{started}, reason{why} {}
  friend bool operator==(const Stopped&, const Stopped&) = default;

  ErrorKind kind;
  int attempts;
  StopReason reason;
};

std::ostream& operator<<(std::ostream& out, const Stopped& stopped);

inline std::optional<Stopped> stopped(const std::optional<Error>& error) {
  if (!error) return std::nullopt;
  return Stopped{error->kind(), error->attempts(), error->stop_reason()};
}

/// Empty for a value.
template <class T, class Cause>
std::optional<Stopped> stopped(const Result<T, Cause>& result) {
  return result ? std::nullopt : stopped(std::optional<Error>{static_cast<const Error&>(result.error())});
}

inline Stopped failed(int attempts, StopReason reason) { return {ErrorKind::failed, attempts, reason}; }
/// The ending of a call whose work never ran.
Stopped turned_away(ErrorKind kind);

/// Whole milliseconds since a manual clock began.
std::int64_t millis(const Clock& clock);
std::stop_token stopped_token();

/// Exact waits and no budget.
RetryOptions plain_retry(int max_attempts, Duration wait = 100ms);
BreakerOptions opens_after(int failures, Duration open_for = 10s);

}  // namespace ballast::test
