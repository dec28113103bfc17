// A bounded number of database connections, opened when needed and lent to one call at a time.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "idempotency/backend.hpp"

namespace ballast::idempotency {

/// A connection that is not `reusable()` when it comes back is closed.
template <class Connection>
class ConnectionPool {
  struct GiveBack {
    ConnectionPool* pool;
    void operator()(Connection* connection) const noexcept {
      pool->give_back(std::unique_ptr<Connection>{connection});
    }
  };

 public:
  using Loan = std::unique_ptr<Connection, GiveBack>;

  ConnectionPool(std::size_t limit, std::function<std::unique_ptr<Connection>()> connect)
      : connect_{std::move(connect)}, unlent_{limit} {
    idle_.reserve(limit);
  }

  Loan borrow(TimePoint until) {
    std::unique_lock lock{mutex_};
    if (!returned_.wait_until(lock, until, [this] { return unlent_ > 0; })) {
      throw Fault{"no database connection came free in time"};
    }
    --unlent_;
    if (!idle_.empty()) {
      Loan loan{idle_.back().release(), GiveBack{this}};
      idle_.pop_back();
      return loan;
    }
    lock.unlock();
    try {
      return {connect_().release(), GiveBack{this}};
    } catch (...) {
      give_back(nullptr);
      throw;
    }
  }

  /// When one has proved dead, the rest probably are.
  void close_idle() {
    const std::lock_guard lock{mutex_};
    idle_.clear();
  }

 private:
  void give_back(std::unique_ptr<Connection> connection) noexcept {
    if (connection && !connection->reusable()) connection.reset();
    const std::lock_guard lock{mutex_};
    if (connection) idle_.push_back(std::move(connection));
    ++unlent_;
    returned_.notify_one();
  }

  std::function<std::unique_ptr<Connection>()> connect_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::size_t unlent_;
};

}  // namespace ballast::idempotency
