// Carries out an attempt's waits on the calling thread. Costs nothing until there is something to wait for.
#pragma once

#include <atomic>

#include "ballast/call/steps.hpp"
#include "time/sleeper.hpp"

namespace ballast::detail {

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

}  // namespace ballast::detail
