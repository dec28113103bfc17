#include "beast/idle_pool.hpp"

#include <algorithm>
#include <set>

namespace ballast::beast {
namespace {

/// A socket must not outlive its execution context, though a client may.
class PoolCloser final : public net::execution_context::service {
 public:
  static inline net::execution_context::id id;

  explicit PoolCloser(net::execution_context& home) : service{home} {}

  void add(std::weak_ptr<IdlePool> pool) {
    const std::lock_guard lock{mutex_};
    if (pools_.insert(std::move(pool)).second) {
      std::erase_if(pools_, [](const std::weak_ptr<IdlePool>& known) { return known.expired(); });
    }
  }

 private:
  void shutdown() override {
    for (const std::weak_ptr<IdlePool>& known : pools_) {
      if (const auto pool = known.lock()) pool->close(context());
    }
  }

  std::mutex mutex_;
  std::set<std::weak_ptr<IdlePool>, std::owner_less<>> pools_;
};

}  // namespace

IdlePool::IdlePool(std::size_t max_size, Duration max_time, Clock clock)
    : max_size_{max_size}, max_time_{max_time}, clock_{std::move(clock)} {}

void IdlePool::close_along_with(net::execution_context& home) {
  net::use_service<PoolCloser>(home).add(weak_from_this());
}

std::unique_ptr<Connection> IdlePool::take(const Origin& origin, const net::execution_context& home) {
  while (std::unique_ptr<Connection> connection = take_latest(origin, home)) {
    if (connection->is_quiet()) return connection;
  }
  return nullptr;
}

std::unique_ptr<Connection> IdlePool::take_latest(const Origin& origin, const net::execution_context& home) {
  const TimePoint now = clock_.now();
  const auto is_fresh = [&](const Idle& idle) { return now - idle.since < max_time_.get(); };
  const std::lock_guard lock{mutex_};
  idle_.erase(idle_.begin(), std::find_if(idle_.begin(), idle_.end(), is_fresh));

  const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const Idle& idle) {
    return &idle.connection->home() == &home && idle.connection->origin() == origin;
  });
  if (found == idle_.rend()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(found->connection);
  idle_.erase(std::next(found).base());
  return connection;
}

void IdlePool::give(std::unique_ptr<Connection> connection) {
  const std::lock_guard lock{mutex_};
  idle_.push_back({std::move(connection), clock_.now()});
  if (idle_.size() > max_size_) idle_.erase(idle_.begin());
}

void IdlePool::close(const Origin& origin) {
  const std::lock_guard lock{mutex_};
  std::erase_if(idle_, [&](const Idle& idle) { return idle.connection->origin() == origin; });
}

void IdlePool::close(const net::execution_context& home) {
  const std::lock_guard lock{mutex_};
  std::erase_if(idle_, [&](const Idle& idle) { return &idle.connection->home() == &home; });
}

void IdlePool::close_all() {
  const std::lock_guard lock{mutex_};
  idle_.clear();
}

}  // namespace ballast::beast
