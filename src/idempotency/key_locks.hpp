// The keys that this process's calls are working on.
#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "idempotency/backend.hpp"

namespace ballast::idempotency {

class KeyLocks {
  struct Unlock {
    KeyLocks* locks;

    void operator()(const Id* id) const {
      const std::lock_guard guard{locks->mutex_};
      locks->held_.erase(locks->held_.find(*id));
    }
  };

 public:
  using Lock = std::unique_ptr<const Id, Unlock>;

  /// Null if another call has it.
  Lock try_lock(const Id& id) {
    const std::lock_guard guard{mutex_};
    const auto [place, added] = held_.insert(id);
    return {added ? &*place : nullptr, Unlock{this}};
  }

 private:
  std::mutex mutex_;
  std::set<Id> held_;
};

}  // namespace ballast::idempotency
