#include "ballast/asio/driver.hpp"

#include <algorithm>

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>

namespace ballast::detail {

namespace net = boost::asio;

namespace {

/// However an interrupted operation words its error, the interruption is the cause.
Verdict after_interruption(Verdict verdict, bool interrupted) noexcept {
  verdict.interrupted = verdict.interrupted || (interrupted && verdict.is_error);
  return verdict;
}

/// A cancellation must not be emitted while the work runs on another thread.
net::any_io_executor strand_for(const net::any_io_executor& executor) {
  using Plain = net::io_context::executor_type;
  if (executor.target<net::strand<Plain>>() != nullptr ||
      executor.target<net::strand<net::any_io_executor>>() != nullptr)
    return executor;
  if (const auto* plain = executor.target<Plain>())
    return net::make_strand(*plain);  // one layer fewer to allocate
  return net::make_strand(executor);
}

}  // namespace

struct AsioDriver::StopWatchers {
  struct Wake {
    Waker& waker;
    void operator()() const noexcept { waker.wake(); }
  };

  StopWatchers(const std::stop_token& own, const std::stop_token& parents, Waker& waker)
      : from_caller{own, Wake{waker}}, from_parent{parents, Wake{waker}} {}

  std::stop_callback<Wake> from_caller;
  std::stop_callback<Wake> from_parent;
};

AsioDriver::AsioDriver(const net::any_io_executor& executor, HealthyCall& begun, const CallOptions& options)
    : strand_{strand_for(executor)},
      call_{std::in_place, begun, options, Call::Driver{.cancels = true, .overlaps = true}},
      timer_{strand_},
      stop_{options.stop},
      parent_{options.parent} {}

AsioDriver::~AsioDriver() = default;

void AsioDriver::finish_first(HealthyCall& begun, const Verdict& verdict) noexcept {
  Attempt first{*call_, nudge_};
  first.carry_on(begun);
  first.finish(verdict);
}

void AsioDriver::adopt(HealthyCall& begun) {
  next_ = make_run(*call_, nudge_);
  next_->attempt.carry_on(begun);
}

void AsioDriver::start(std::unique_ptr<Completion> completion) {
  completion_ = std::move(completion);
  if (net::cancellation_slot slot = completion_->slot(); slot.is_connected()) {
    slot.assign([weak = weak_from_this()](net::cancellation_type type) {
      // Work that is cut off may have had an effect, which only terminal cancellation allows.
      const auto self = weak.lock();
      if (self && (type & net::cancellation_type::terminal) != net::cancellation_type::none)
        self->post_step(true);
    });
  }
  net::dispatch(strand_, [self = shared_from_this()] {
    self->watch_stop_tokens();
    self->step();
  });
}

// On the strand, since a token that has stopped posts a step at once.
void AsioDriver::watch_stop_tokens() {
  const std::stop_token parents = parent_ != nullptr ? parent_->cancel_token() : std::stop_token{};
  if (stop_.stop_possible() || parents.stop_possible()) {
    stop_watchers_ = std::make_unique<StopWatchers>(stop_, parents, nudge_);
  }
}

// Holds no ownership: it may be called under a queue's lock, or while the driver is being destroyed.
void AsioDriver::post_step(bool cancel) noexcept {
  net::post(strand_, [weak = weak_from_this(), cancel] {
    const auto self = weak.lock();
    if (!self || !self->completion_) return;
    if (cancel) self->call_->cancel();
    self->step();
  });
}

void AsioDriver::step() {
  step_again_ = true;
  if (!completion_ || stepping_) return;
  stepping_ = true;
  while (std::exchange(step_again_, false)) {
    while (settle_one() || admit_next()) {
    }
    interrupt_overdue();
  }
  stepping_ = false;

  set_timer();
  if (over() && !running_) {
    stop_watchers_.reset();
    Completion& completion = *completion_;
    completion.deliver(std::move(completion_), shared_from_this());
  }
}

bool AsioDriver::settle_one() {
  std::unique_ptr<Run>* link = &running_;
  while (*link && !(*link)->ended) link = &(*link)->next;
  if (!*link) return false;

  const std::unique_ptr<Run> run = std::move(*link);
  *link = std::move(run->next);
  if (over()) return true;
  fault_ = run->fault;
  if (fault_) return true;
  keep_answer(run.get());
  run->attempt.finish(after_interruption(run->verdict, run->signalled));
  return true;
}

bool AsioDriver::admit_next() {
  if (over()) {
    next_.reset();
    return false;
  }
  if (call_->wants_attempt()) next_ = make_run(*call_, nudge_);
  const Step step = next_ ? next_->attempt.admit() : Step::wait;
  if (step == Step::wait) return false;

  std::unique_ptr<Run> run = std::move(next_);
  if (step == Step::stop) return true;
  keep_answer(nullptr);  // a discarded reply may hold a connection that this attempt needs
  run->next = std::move(running_);
  running_ = std::move(run);
  net::co_spawn(strand_, perform(*running_),
                net::bind_cancellation_slot(
                    running_->signal.slot(),
                    [self = shared_from_this(), ended = running_.get()](std::exception_ptr fault) {
                      ended->fault = std::move(fault);
                      ended->ended = true;
                      self->step();
                    }));
  return true;
}

void AsioDriver::interrupt_overdue() {
  for (Run* run = running_.get(); run != nullptr; run = run->next.get()) {
    if (run->signalled || run->ended) continue;
    const Context& context = run->attempt.context();
    if (over()) {
      run->attempt.cancel();
    } else if (!context.cancelled() && context.clock().now() < context.deadline().value_or(never)) {
      continue;
    }
    if (!run->begun) {  // co_spawn cannot be cancelled before it has started
      post_step(false);
      continue;
    }
    run->signalled = true;
    run->signal.emit(net::cancellation_type::terminal);
  }
}

void AsioDriver::set_timer() {
  std::optional<TimePoint> time;
  if (next_) time = next_->attempt.wake_at();
  for (Run* run = running_.get(); run != nullptr; run = run->next.get()) {
    const std::optional<TimePoint> limit = run->attempt.context().deadline();
    if (limit && !run->signalled) time = std::min(time.value_or(never), *limit);
  }
  // A wait that had expired when it was replaced still completes, and forgets the time of its successor.
  if (time == std::exchange(timer_set_for_, time) && time) return;
  alarm_.reset();
  if (!time) {
    timer_.cancel();
    return;
  }

  // On a manual clock the timer only keeps this call, and its execution context, at work.
  const Clock& clock = call_->context().clock();
  timer_.expires_at(clock.is_manual() ? never : *time);
  timer_.async_wait([self = shared_from_this()](boost::system::error_code superseded) {
    if (superseded) return;
    self->timer_set_for_.reset();
    self->step();
  });
  if (!clock.is_manual()) return;
  const auto purpose = running_ ? Alarm::Purpose::limit : Alarm::Purpose::sleeper;
  alarm_ = std::make_unique<Alarm>(clock, *time, purpose, [this] { nudge_.wake(); });
  if (!running_) skip_sleep(clock, *time);
}

}  // namespace ballast::detail
