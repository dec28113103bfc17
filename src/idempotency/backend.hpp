// What a store needs of the place where its records live. Every rule is in store.cpp.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "ballast/idempotency/store.hpp"
#include "options/faults.hpp"

namespace ballast::idempotency {

/// The records' format, which a database keeps beside them.
inline constexpr int format_version = 1;
/// Throws `std::runtime_error` for any other.
void require_format(std::int64_t found);

inline constexpr std::size_t purge_batch = 128;

/// Times are these since the epoch of the backend's clock.
using Micros = std::chrono::microseconds;

struct Id {
  std::string scope;
  std::string key;

  friend auto operator<=>(const Id&, const Id&) = default;
};

struct Record {
  std::string fingerprint{};
  std::optional<std::string> result{};  ///< empty for a claim
  Fence fence{};
  Micros lease_ends{};
  Micros expires{};
};

/// A backend's failure, which becomes an answer.
class Fault : public std::runtime_error {
 public:
  explicit Fault(const std::string& problem, Status status = Status::unavailable)
      : std::runtime_error{"ballast: " + problem}, status_{status} {}
  [[nodiscard]] Status status() const noexcept { return status_; }

 private:
  Status status_;
};

/// A look at one key. Destroying it undoes whatever was not committed and unlocks the key.
class Session {
 public:
  virtual ~Session() = default;

  [[nodiscard]] const Record* live() const noexcept {
    return record && record->expires > now ? &*record : nullptr;
  }

  /// For the handler.
  virtual void* connection() noexcept { return nullptr; }
  /// Whether the handler has ended the transaction, and may have committed it.
  [[nodiscard]] virtual bool ended_early() const noexcept { return false; }
  /// Puts that in place of the record, or with null erases it.
  virtual void commit(const Record* replacement) = 0;

  Micros now{};
  std::optional<Record> record;  ///< expired or not
  bool locked = false;           ///< nobody else can change the record; needed to commit
};

/// How long a call can wait for the database, on the system's steady clock.
struct Patience {
  TimePoint until;
  detail::Nanos silent_owner;  ///< after which the database may take the session for dead
};

class Backend {
 public:
  Backend(const Options& given, Clock given_clock) : options{given}, clock{std::move(given_clock)} {}
  virtual ~Backend() = default;

  /// Locks the key unless another session has it. Need not lock one whose result is live.
  virtual std::unique_ptr<Session> open(const Id& id, const Patience& patience) = 0;
  virtual std::size_t purge(const Patience& patience) = 0;
  [[nodiscard]] virtual bool has_transactions() const noexcept { return true; }

  [[nodiscard]] Patience patience(const Context* context = nullptr) const noexcept;

  const Options options;
  const Clock clock;
  std::atomic<std::uint64_t> additions{0};
  std::atomic<std::int64_t> last_fence{0};
};

void check(const Options& options, detail::Faults& faults);

}  // namespace ballast::idempotency
