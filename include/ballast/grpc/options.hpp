// What can be said about a gRPC client, and about one of its calls. Every field is optional.
//
//   prices.call<&Prices::Stub::Quote>(request, {.deadline = 1s, .metadata = {{"tenant", "north"}}});
//
// Plain values, which are copied. What their pointers name must outlive the call. The functions may run on
// any thread, and a client's on several at once. Under `async_call` they must not block.
#pragma once

#include <grpcpp/client_context.h>
#include <grpcpp/support/status.h>

#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "ballast/call/context.hpp"

namespace ballast::grpc {

/// A key has lower-case letters, digits and `-_.`. A value is printable ASCII unless its key ends in `-bin`.
using Metadata = std::multimap<std::string, std::string>;

struct ReplyMetadata {
  Metadata initial{};
  Metadata trailing{};
};

/// Sets up each attempt's fresh context: credentials, `wait_for_ready`, compression.
using Prepare = std::function<void(::grpc::ClientContext&)>;

struct Options {
  /// Sent with every call.
  Metadata metadata{};
  Prepare prepare{};
  /// In place of `classify`, for a status other than OK that the call's own limits did not cause.
  std::function<Verdict(const ::grpc::Status&)> classify{};
  /// Tell the server when a call is being retried, so that its calls with `.server` make one attempt.
  bool send_context = false;
};

struct CallOptions {
  /// The call inherits its deadline and cancellation, and leaves the retrying to it if it retries.
  const Context* parent = nullptr;
  /// The same for the request that a synchronous or callback service is handling.
  const ::grpc::ServerContextBase* server = nullptr;
  /// From now, waits included.
  std::optional<Duration> deadline{};
  std::stop_token stop{};
  /// Unset, a method is safe to repeat only if its `idempotency_level` says so.
  std::optional<bool> idempotent{};
  /// Sent besides the client's.
  Metadata metadata{};
  /// Runs after the client's.
  Prepare prepare{};
  /// Receives the metadata of the attempt that gave the result, before the result is delivered.
  ReplyMetadata* received = nullptr;
};

}  // namespace ballast::grpc
