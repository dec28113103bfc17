#include "curl/handle_pool.hpp"

#include <algorithm>

namespace ballast::curl {

HandlePool::Lease HandlePool::take(std::string_view origin) {
  Lease lease;
  {
    const std::lock_guard lock{mutex_};
    const auto found =
        std::find_if(idle_.begin(), idle_.end(), [&](const Handles& idle) { return idle.origin == origin; });
    if (found != idle_.end()) lease.splice(lease.end(), idle_, found);
  }
  if (lease.empty()) {
    lease.push_back({std::string{origin}, make_easy(), make_multi(1)});
    CURL* const easy = lease.front().easy.get();
    set(easy, CURLOPT_BUFFERSIZE, 64L << 10);  // a quarter of the system calls for a large reply
    if (setup_) setup_(easy);
  }
  return lease;
}

void HandlePool::give_back(Lease lease) {
  const std::lock_guard lock{mutex_};
  idle_.splice(idle_.begin(), lease);
  // The surplus leaves with `lease`, so its connection is closed outside the lock.
  if (idle_.size() > max_idle_) lease.splice(lease.end(), idle_, std::prev(idle_.end()));
}

}  // namespace ballast::curl
