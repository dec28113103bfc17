// The connections that a client keeps between attempts. Safe from any thread.
//
// None has an operation pending, so they keep no execution context running. A connection is reused only on
// the context that made it, and is closed when that context ends.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "ballast/time/clock.hpp"
#include "beast/connection.hpp"

namespace ballast::beast {

class IdlePool : public std::enable_shared_from_this<IdlePool> {
 public:
  IdlePool(std::size_t max_size, Duration max_time, Clock clock);

  /// Comes before the `give` of a connection made on `home`.
  void close_along_with(net::execution_context& home);

  /// The most recently used one that is still open, or none.
  std::unique_ptr<Connection> take(const Origin& origin, const net::execution_context& home);
  /// Closes the least recently used one if there is no room.
  void give(std::unique_ptr<Connection> connection);

  void close(const Origin& origin);
  void close(const net::execution_context& home);
  void close_all();

 private:
  struct Idle {
    std::unique_ptr<Connection> connection;
    TimePoint since;
  };

  std::unique_ptr<Connection> take_latest(const Origin& origin, const net::execution_context& home);

  std::size_t max_size_;
  Duration max_time_;
  Clock clock_;
  std::mutex mutex_;        // held while closing too, so that a context cannot end meanwhile
  std::vector<Idle> idle_;  // the oldest first
};

}  // namespace ballast::beast
