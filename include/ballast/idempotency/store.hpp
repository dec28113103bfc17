// What every idempotency store does. Make a `MemoryStore`, a `sqlite::Store` or a `postgres::Store`.
//
//   auto answer = store.once_outside(request, [&](ballast::idempotency::Fence fence) {
//     return send_email(order, fence);
//   });
//
// A copyable handle to shared state, safe from any thread. Handlers run on the caller's thread, and what they
// throw passes through.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "ballast/call/context.hpp"
#include "ballast/idempotency/answer.hpp"

namespace ballast::idempotency {

/// What a call does while another has its key.
enum class Duplicates : std::uint8_t { refuse, wait };

struct Options {
  /// How long a result is kept: above 0, and at most 10 years.
  Duration lifetime = std::chrono::hours{24};
  Duplicates duplicates = Duplicates::refuse;
  /// The longest wait for a duplicate, a connection or the database. A request's deadline ends it too.
  Duration max_wait = std::chrono::seconds{10};
  /// How long a claim lasts when its request has no deadline: at most 24 days.
  Duration lease = std::chrono::seconds{60};
  /// At most 512 MiB.
  std::size_t max_result_bytes = std::size_t{1} << 20;
};

struct Request {
  /// Whose key it is, such as the authenticated account. At most 1,024 bytes.
  std::string scope{};
  /// 1 to 255 printable ASCII characters, bare or in double quotes.
  std::string key{};
  /// Equal for requests that are the same. At most 1,024 bytes.
  std::string fingerprint{};
  /// Its deadline and cancellation end any wait, and a claim lasts until its deadline.
  const Context* context = nullptr;
};

class Backend;

class Store {
 public:
  // No move: a handle is never left empty.
  Store(const Store&) = default;
  Store& operator=(const Store&) = default;

  /// For an effect that no transaction covers. Commits a claim, runs the handler, then stores its result. If
  /// the handler throws or the claim lapses, later calls are told `outcome_unknown`. Return `retryable` only
  /// if nothing happened.
  Answer once_outside(const Request& request, const std::function<Handled(Fence)>& handler) const;

  /// As `once_outside`, but runs the handler if `lapsed` is still the key's claim. The handler should find
  /// out what happened, finish the job if need be, and return the result to store.
  Answer take_over(const Request& request, Fence lapsed, const std::function<Handled(Fence)>& handler) const;

  /// Deletes one small batch of expired records and says how many. Calls do this by themselves as they add
  /// records. Throws `std::runtime_error` if the database fails.
  std::size_t purge() const;  // NOLINT(modernize-use-nodiscard)

 protected:
  explicit Store(std::shared_ptr<Backend> backend) noexcept : backend_{std::move(backend)} {}

  /// The handler gets the database's own connection, inside the transaction that will store its result.
  Answer transact(const Request& request, const std::function<Handled(void*)>& handler) const;

 private:
  std::shared_ptr<Backend> backend_;
};

}  // namespace ballast::idempotency
