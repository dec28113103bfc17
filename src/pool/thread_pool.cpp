#include "ballast/pool/thread_pool.hpp"

#include "options/checked.hpp"
#include "pool/pool_core.hpp"

namespace ballast {

namespace detail {

void check(const ThreadPoolOptions& options, Faults& faults) {
  faults.within("threads", options.threads, 1, 10'000);
  faults.at_least("max_queued", options.max_queued, 0);
}

}  // namespace detail

ThreadPool::ThreadPool(const ThreadPoolOptions& options, const Clock& clock) {
  // The threads own the core too, so the handles keep a count of their own to know when to end them.
  auto core = std::make_shared<detail::PoolCore>(detail::checked("thread pool", options), clock);
  state_ = {core.get(), [core](detail::PoolCore* /*same*/) { core->shut_down(); }};
}

ThreadPoolSnapshot ThreadPool::snapshot() const noexcept { return state_->snapshot(); }

const Policy& ThreadPool::alone() const noexcept { return state_->policy(); }

}  // namespace ballast
