#include "grpc/blocking_driver.hpp"

namespace ballast::grpc::detail {

Conclusion BlockingDriver::drive() {
  watch_for_cancellation();
  while (!step()) await_event();
  Conclusion conclusion = conclude();
  if (wakeup_) await_event();  // a queue must be empty when it is destroyed
  if (conclusion.error && conclusion.error->exception())
    std::rethrow_exception(conclusion.error->exception());
  return conclusion;
}

void BlockingDriver::wake() noexcept {
  const std::lock_guard lock{mutex_};
  if (!wakeup_) wakeup_.emplace().Set(&queue_, gpr_inf_past(GPR_CLOCK_MONOTONIC), &wakeup_);
}

void BlockingDriver::await_event() {
  void* tag = nullptr;
  bool ok = false;
  queue_.Next(&tag, &ok);
  if (tag != &wakeup_) {
    proceed(*static_cast<Run*>(tag), ok);
    return;
  }
  const std::lock_guard lock{mutex_};
  wakeup_.reset();
}

}  // namespace ballast::grpc::detail
