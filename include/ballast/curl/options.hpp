// The settings of a `Client` or a `ProtectedHandle`.
//
//   ballast::curl::Client payments{pipeline, {.generate_keys = true}};
//
// A plain value, copied and checked when either is made.
#pragma once

#include <cstddef>

namespace ballast::curl {

struct Options {
  /// Give a POST or PATCH without an `Idempotency-Key` a new one, which makes it safe to retry. Only for a
  /// server that honours the key.
  bool generate_keys = false;
  /// Tell the server the time left and whether the call is being retried.
  bool send_context = false;
  /// Of a body that is kept in memory, once decoded. A longer one is a permanent failure.
  std::size_t max_reply_bytes = std::size_t{64} << 20;
  /// Over all servers, from 1 to 65,536. The one unused for longest is closed first.
  std::size_t max_idle_connections = 64;
};

}  // namespace ballast::curl
