// Internal: a policy that may set a time limit, and so insists that blocking work can see it.
#pragma once

#include "ballast/call/policy.hpp"

namespace ballast::detail {

template <class Work>
constexpr void require_context() noexcept {
  static_assert(
      ContextWork<Work>,
      "This work cannot see its time limit. Take a ballast::Context& and hand context.remaining() to "
      "the I/O, or use call_on(pool, work) for work that cannot be interrupted.");
}

class TimedPolicy : public Policy {
 public:
  /// Runs the work on this thread, one attempt at a time. It takes a `Context&`.
  template <AnyWork Work, class Otherwise = NoFallback>
  auto call(const CallOptions& options, Work&& work, const Otherwise& fallback = {}) const {
    require_context<Work>();
    return call_blocking(*this, options, work, as_fallback(fallback));
  }
  template <AnyWork Work, class Otherwise = NoFallback>
  auto call(Work&& work, const Otherwise& fallback = {}) const {
    require_context<Work>();
    return call_blocking(*this, {}, work, as_fallback(fallback));
  }

 protected:
  using Policy::Policy;
};

}  // namespace ballast::detail
