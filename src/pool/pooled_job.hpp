// One attempt as a pool holds it. It borrows nothing from its caller, who may leave before it ends.
#pragma once

#include <cstdint>
#include <exception>
#include <list>
#include <memory>

#include "ballast/pool/pooled_call.hpp"
#include "time/sleeper.hpp"

namespace ballast::detail {

class PooledJob {
 public:
  enum class Stage : std::uint8_t { queued, skipped, running, abandoned, finished };

  /// Takes over the attempt's bulkhead slot, which must last as long as the work does.
  PooledJob(Attempt& attempt, std::shared_ptr<PooledWork> work, std::shared_ptr<Sleeper> caller) noexcept;

  /// On the pool's thread.
  [[nodiscard]] bool expired() const noexcept { return context_.expired(); }
  void run() noexcept;
  void wake_caller() noexcept { caller_->wake(); }

  // On the caller's thread, one of these ends the attempt.

  /// The work has finished. Throws what its classifier threw.
  std::shared_ptr<PooledWork> deliver(Attempt& attempt);
  /// The work is still running, and is asked to stop.
  void abandon(Attempt& attempt) noexcept;
  /// The work is still running, but its call has ended.
  void cancel() noexcept { context_.cancel(); }
  /// The work never started.
  void withdraw(Attempt& attempt, ErrorKind kind, const Name& by) noexcept;

  // Guarded by the pool's lock.
  Stage stage = Stage::queued;
  std::list<std::shared_ptr<PooledJob>>::iterator place;

 private:
  std::shared_ptr<PooledWork> work_;
  std::shared_ptr<Sleeper> caller_;
  Context context_;
  Slot slot_;
  Verdict verdict_;
  std::exception_ptr classifier_fault_;
};

}  // namespace ballast::detail
