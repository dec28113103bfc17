// Gives work a time limit. C++ cannot kill a thread, so `call` is cooperative: the work runs on the caller's
// thread and honours its `Context`. For work that cannot, `call_on` returns on time and leaves it to a pool.
//
//   ballast::Timeout timeout{2s};
//   auto quote = timeout.call([&](ballast::Context& context) { return fetch(context.remaining()); });
//
// A copyable handle to shared state, safe from any thread.
#pragma once

#include "ballast/call/timed_policy.hpp"
#include "ballast/pipeline/snapshot.hpp"

namespace ballast {

class Timeout : public detail::TimedPolicy {
 public:
  /// Throws `std::invalid_argument` unless the limit is above 0.
  explicit Timeout(Duration limit, const Clock& clock = {});

  [[nodiscard]] CallSnapshot snapshot() const noexcept;
};

}  // namespace ballast
