// The driver that runs attempts on a pool while the caller's thread watches the time.
#include "ballast/pool/pooled_call.hpp"

#include "call/thread_waker.hpp"
#include "pool/pool_core.hpp"

namespace ballast::detail {

std::shared_ptr<PooledWork> drive_on_pool(const ThreadPool& pool, Call& call,
                                          const std::function<std::shared_ptr<PooledWork>()>& make_work) {
  PoolCore& core = Access::state(pool);
  const auto sleeper = std::make_shared<Sleeper>();
  const std::stop_callback on_cancel{call.context().cancel_token(), [&sleeper] { sleeper->wake(); }};
  std::shared_ptr<PooledWork> answer;
  ThreadWaker waker;

  while (call.wants_attempt()) {
    Attempt attempt{call, waker};
    if (!waker.admit(call, attempt)) break;
    const auto job = std::make_shared<PooledJob>(attempt, make_work(), sleeper);
    if (!core.submit(job)) {
      job->withdraw(attempt, ErrorKind::bulkhead_full, Access::state(core.policy()).name());
      break;
    }

    const Context& context = attempt.context();
    while (!core.finished(*job) && !context.stop_requested()) {
      sleeper->wait_until(context.clock(), context.deadline().value_or(never));
    }
    const PooledJob::Stage stage = core.recall(*job);
    if (stage == PooledJob::Stage::finished) {
      answer = job->deliver(attempt);
    } else if (stage != PooledJob::Stage::abandoned) {
      job->withdraw(attempt, context.cancelled() ? ErrorKind::cancelled : ErrorKind::timed_out,
                    *Access::policy(call));
    } else {
      answer = nullptr;
      job->abandon(attempt);
    }
  }
  return answer;
}

}  // namespace ballast::detail
