// Drives a call on the caller's thread, which waits for its RPCs on a completion queue of the call's own.
#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include <mutex>

#include "grpc/driver.hpp"

namespace ballast::grpc::detail {

class BlockingDriver : public Driver {
 public:
  using Driver::Driver;

  /// Throws what the caller's own code threw, if that ended the call.
  Conclusion drive();

 protected:
  /// An operation's tag is its run.
  [[nodiscard]] ::grpc::CompletionQueue* queue() noexcept { return &queue_; }

 private:
  /// An operation of the run's has completed.
  virtual void proceed(Run& run, bool ok) noexcept = 0;

  void wake() noexcept final;
  void await_event();

  ::grpc::CompletionQueue queue_;
  std::mutex mutex_;
  std::optional<::grpc::Alarm> wakeup_;  // while one is in the queue
};

}  // namespace ballast::grpc::detail
