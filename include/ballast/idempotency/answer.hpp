// What a handler gives a store, and what the store tells its caller.
//
//   if (answer) send(answer.result);  // it ran just now, or this is a replay
//   else if (answer.status == ballast::idempotency::Status::in_progress) send_conflict();
//
// Plain values that own their data. The text from `to_string` is the enumerator's name and lives for ever.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace ballast::idempotency {

/// A handler's result. A plain text converts to one that is stored.
struct Handled {
  Handled(std::string stored) : result{std::move(stored)} {}  // NOLINT(*-explicit-*)
  Handled(const char* stored) : result{stored} {}             // NOLINT(*-explicit-*)

  /// Nothing is stored, the transaction is rolled back, and a repeat runs the handler again.
  static Handled retryable(std::string failure) {
    Handled handled{std::move(failure)};
    handled.store = false;
    return handled;
  }

  std::string result;
  bool store = true;
};

enum class Status : std::uint8_t {
  executed,         ///< the handler ran, and `result` is stored
  replayed,         ///< `result` is the stored one
  retryable,        ///< the handler failed with `result`, and nothing is stored
  in_progress,      ///< another call has the key
  mismatch,         ///< the key was used with another fingerprint
  invalid,          ///< the key is missing or malformed, or the scope or fingerprint is too long
  outcome_unknown,  ///< a claim lapsed, so its effect may or may not have happened
  lost,             ///< the handler ran, but another call has taken its claim over
  too_large,        ///< the result was over the limit, and the transaction was rolled back
  full,             ///< there is no room for a new key
  unavailable,      ///< the database failed; repeat the call, with the same key, to learn what was committed
};

std::string_view to_string(Status status) noexcept;

/// A fencing token. Each claim on a key has a greater one than every claim before it.
enum class Fence : std::int64_t {};

struct [[nodiscard]] Answer {
  Status status = Status::executed;
  std::string result{};
  std::string problem{};  ///< for a log: why it is `invalid`, `too_large`, `full` or `unavailable`
  Fence lapsed{};         ///< for `outcome_unknown`: the claim to take over

  explicit operator bool() const noexcept { return status == Status::executed || status == Status::replayed; }
};

}  // namespace ballast::idempotency
