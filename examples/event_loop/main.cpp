// Drives calls through the step interface from a hand-made event loop. Three lookups share a bulkhead with
// one slot, and the first attempt of each fails, so they queue and back off, all on one thread.
#include <ballast/ballast.hpp>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <optional>

namespace {

using namespace std::chrono_literals;

/// Runs tasks in order of time. Where a real loop would sleep or poll, this one moves its clock.
class Loop {
 public:
  void at(ballast::TimePoint time, std::function<void()> task) { tasks_.emplace(time, std::move(task)); }

  void run() {
    while (!tasks_.empty()) {
      const auto task = tasks_.extract(tasks_.begin());
      if (task.key() > clock.now()) clock.advance(task.key() - clock.now());
      task.mapped()();
    }
  }

  ballast::ManualClock clock;

 private:
  std::multimap<ballast::TimePoint, std::function<void()>> tasks_;
};

/// One call. It must outlive the tasks that it gives the loop.
class Lookup final : private ballast::Waker {
 public:
  Lookup(Loop& loop, const ballast::Policy& policy, int number)
      : loop_{loop}, call_{policy, {}}, number_{number} {
    step();
  }

  [[nodiscard]] std::optional<ballast::TimePoint> succeeded_at() const { return succeeded_at_; }

 private:
  // Called under the bulkhead's lock, so it only posts. A loop that shares policies with other threads needs
  // a lock around its tasks.
  void wake() noexcept override {
    loop_.at(loop_.clock.now(), [this] { step(); });
  }

  /// Harmless at any time, so a timer that has been overtaken needs no cancelling.
  void step() {
    while (!working_ && !call_.done()) {
      if (call_.wants_attempt()) attempt_.emplace(call_, static_cast<ballast::Waker&>(*this));
      switch (attempt_->admit()) {
        case ballast::Step::run: start_work(); break;
        case ballast::Step::wait: loop_.at(attempt_->wake_at(), [this] { step(); }); return;
        case ballast::Step::stop: attempt_.reset(); break;
      }
    }
  }

  /// Stands in for I/O that answers after 10 ms, unless the attempt's time limit comes first.
  void start_work() {
    working_ = true;
    const ballast::Context& context = attempt_->context();
    const ballast::TimePoint answered = loop_.clock.now() + 10ms;
    const ballast::TimePoint limit = context.deadline().value_or(answered);
    if (limit < answered) {
      loop_.at(limit, [this] { finish(ballast::Verdict::gave_up()); });
    } else {
      const auto verdict = context.attempt() == 1 ? ballast::Verdict::failure() : ballast::Verdict::success();
      loop_.at(answered, [this, verdict] { finish(verdict); });
    }
  }

  void finish(const ballast::Verdict& verdict) {
    std::cout << loop_.clock.now().time_since_epoch() / 1ms << " ms: lookup " << number_ << ", attempt "
              << attempt_->context().attempt() << (verdict.is_error ? " failed\n" : " succeeded\n");
    attempt_->finish(verdict);
    attempt_.reset();
    working_ = false;
    if (call_.done() && !call_.error()) succeeded_at_ = loop_.clock.now();
    step();
  }

  Loop& loop_;
  ballast::Call call_;
  std::optional<ballast::Attempt> attempt_;  // after the call, so that it is destroyed first
  std::optional<ballast::TimePoint> succeeded_at_;
  int number_;
  bool working_ = false;
};

}  // namespace

int main() {
  Loop loop;
  const ballast::Pipeline stock{{.retry = ballast::RetryOptions{.backoff = ballast::Backoff::constant(100ms)},
                                 .bulkhead = ballast::BulkheadOptions{.max_concurrent = 1, .max_queued = 2},
                                 .timeout = 50ms},
                                loop.clock};
  std::list<Lookup> lookups;
  for (int number = 1; number <= 3; ++number) lookups.emplace_back(loop, stock, number);
  loop.run();

  // The first takes two attempts and a backoff, and each of the others is one attempt behind.
  ballast::TimePoint expected{120ms};
  for (const Lookup& lookup : lookups) {
    if (lookup.succeeded_at() != expected) {
      std::cerr << "event_loop: the lookups must succeed at 120, 130 and 140 ms\n";
      return 1;
    }
    expected += 10ms;
  }
}
