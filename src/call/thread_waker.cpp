#include "call/thread_waker.hpp"

namespace ballast::detail {

void ThreadWaker::wake() noexcept {
  if (Sleeper* sleeper = sleeper_.load()) sleeper->wake();
}

bool ThreadWaker::wait_for_admission(const Call& call, Attempt& attempt) {
  Sleeper sleeper;
  const std::stop_callback on_cancel{call.context().cancel_token(), [&sleeper] { sleeper.wake(); }};
  // The queue wakes under the lock that `admit` takes. So a wake that came too soon to find the sleeper is
  // made good by the first `admit`, and none is still under way after the last.
  const auto wait = [&]() noexcept {
    sleeper_ = &sleeper;
    Step step = Step::wait;
    while ((step = attempt.admit()) == Step::wait)
      sleeper.sleep_until(call.context().clock(), attempt.wake_at());
    sleeper_ = nullptr;
    return step;
  };
  return wait() == Step::run;
}

}  // namespace ballast::detail
