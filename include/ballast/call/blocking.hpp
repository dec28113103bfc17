// Internal: the driver that runs work on the caller's thread.
#pragma once

#include <optional>

#include "ballast/call/steps.hpp"
#include "ballast/call/work.hpp"
#include "ballast/outcome/returned.hpp"

namespace ballast::detail {

class Sleeper;

/// Waits on the calling thread. Costs nothing until there is something to wait for.
class ThreadWaker final : public Waker {
 public:
  void wake() noexcept override;

  /// `Attempt::admit` with its waits carried out: true if the work is to run.
  bool admit(const Call& call, Attempt& attempt) {
    const Step step = attempt.admit();
    return step == Step::wait ? wait_for_admission(call, attempt) : step == Step::run;
  }

 private:
  bool wait_for_admission(const Call& call, Attempt& attempt);

  std::atomic<Sleeper*> sleeper_{nullptr};
};

/// Stands in for a fallback in calls that have none.
struct NoFallback {
  template <class Returned>
  auto conclude(Call& call, Returned& returned) const {
    returned.pass_exception(Access::ending(call));
    return returned.conclude(Access::ending(call), *Access::policy(call));
  }
};

template <class Work, class Conclusion>
ResultOfWork<Work> call_blocking(const Policy& policy, const CallOptions& options, Work& work,
                                 const Conclusion& conclusion) {
  Call call{policy, options, Call::Cancels::by_token};
  Returned<WorkReturns<Work>> returned;
  ThreadWaker waker;
  do {
    Attempt attempt{call, waker};
    if (waker.admit(call, attempt)) {
      attempt.finish(
          returned.capture([&]() -> decltype(auto) { return invoke_work(work, attempt.context()); }));
    }
  } while (call.wants_attempt());
  return conclusion.conclude(call, returned);
}

}  // namespace ballast::detail
