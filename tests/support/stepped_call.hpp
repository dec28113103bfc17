// A call driven by hand, so that one thread can have many in progress and choose their order.
#pragma once

#include <optional>
#include <utility>

#include "ballast/call/policy.hpp"

namespace ballast::test {

class SteppedCall final : private Waker {
 public:
  explicit SteppedCall(const Policy& policy, const CallOptions& options = {}) : call_{policy, options} {}

  /// Starts an attempt if none is under way, and takes it as far as it will go.
  Step admit() {
    if (!attempt_) attempt_.emplace(call_, static_cast<Waker&>(*this));
    const Step step = attempt_->admit();
    if (step == Step::stop) attempt_.reset();
    return step;
  }

  void finish(const Verdict& verdict) {
    attempt_.value().finish(verdict);
    attempt_.reset();
  }

  /// Fails one attempt that needs no wait. True if the call then wants another.
  bool fail() {
    if (admit() != Step::run) return false;
    finish(Verdict::failure());
    return call_.wants_attempt();
  }

  /// Whether it was woken since the last time of asking.
  bool woken() { return std::exchange(woken_, false); }

  Call& call() { return call_; }
  Attempt& attempt() { return attempt_.value(); }

 private:
  void wake() noexcept override { woken_ = true; }

  Call call_;
  std::optional<Attempt> attempt_;
  bool woken_ = false;
};

}  // namespace ballast::test
