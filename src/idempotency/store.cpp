// The rules of an idempotency store, for every backend.
#include "ballast/idempotency/store.hpp"

#include <algorithm>

#include "idempotency/backend.hpp"
#include "idempotency/key.hpp"
#include "time/sleeper.hpp"

namespace ballast::idempotency {
namespace {

using std::chrono::milliseconds;

Micros micros(Duration length) noexcept { return std::chrono::ceil<Micros>(length.get()); }

/// Looks again at growing intervals, which works alike across threads, processes and machines.
class Polling {
 public:
  Polling(const Backend& backend, const Context* context)
      : clock_{backend.clock},
        context_{context},
        until_{detail::later(clock_.now(), backend.options.max_wait.get())} {}

  /// False once the time is up.
  bool pause() {
    const TimePoint now = clock_.now();
    if (now >= until_ || (context_ != nullptr && context_->stop_requested())) return false;
    detail::Sleeper sleeper;
    const std::stop_callback on_cancel{context_ != nullptr ? context_->cancel_token() : std::stop_token{},
                                       [&sleeper] { sleeper.wake(); }};
    const milliseconds pause = context_ != nullptr ? std::min(pause_, context_->remaining()) : pause_;
    sleeper.sleep_until(clock_, std::min(now + pause, until_));
    pause_ = std::min(2 * pause_, milliseconds{50});
    return true;
  }

 private:
  const Clock& clock_;
  const Context* context_;
  TimePoint until_;
  milliseconds pause_{1};
};

/// One request's way through the store.
class Visit {
 public:
  Visit(Backend& backend, const Request& request)
      : backend_{backend}, request_{request}, id_{id_of(request)} {}

  Answer transact(const std::function<Handled(void*)>& handler) {
    if (std::optional<Answer> answer = enter(std::nullopt)) return *std::move(answer);
    const TimePoint began = backend_.clock.now();
    std::optional<Handled> handled;
    try {
      handled = handler(session_->connection());
    } catch (...) {
      require_transaction();
      throw;
    }
    require_transaction();
    if (!handled->store) return {Status::retryable, std::move(handled->result)};

    session_->now += micros(backend_.clock.now() - began);
    if (!fits(*handled) && backend_.has_transactions())
      return {Status::too_large, {}, size_problem(*handled)};
    return finish(*std::move(handled), next_fence());
  }

  Answer outside(std::optional<Fence> lapsed, const std::function<Handled(Fence)>& handler) {
    if (std::optional<Answer> answer = enter(lapsed)) return *std::move(answer);
    const bool taking_over = session_->live() != nullptr;
    const Fence fence = next_fence();
    const bool has_deadline = request_.context != nullptr && request_.context->deadline();
    commit(claim(fence, has_deadline ? request_.context->remaining() : micros(backend_.options.lease)));

    std::optional<Handled> handled;
    try {
      handled = handler(fence);
    } catch (...) {
      lapse_if_possible(fence);
      throw;
    }
    try {
      if (!reenter(fence)) return {Status::lost, std::move(handled->result)};
      if (handled->store) return finish(*std::move(handled), fence);
      // What the first owner did is still unknown after a failed take-over.
      const Record unknown = claim(fence, {});
      session_->commit(taking_over ? &unknown : nullptr);
      return {Status::retryable, std::move(handled->result)};
    } catch (const Fault& fault) {
      return {Status::outcome_unknown, {}, fault.what(), fence};
    }
  }

 private:
  /// The answer, unless the key is now locked for the handler to run.
  std::optional<Answer> enter(std::optional<Fence> lapsed) {
    for (Polling polling{backend_, request_.context};;) {
      session_ = backend_.open(id_, backend_.patience(request_.context));
      std::optional<Answer> answer = decide(lapsed);
      if (!answer) return std::nullopt;
      session_.reset();
      const bool waits =
          answer->status == Status::in_progress && backend_.options.duplicates == Duplicates::wait;
      if (!waits || !polling.pause()) return answer;
    }
  }

  std::optional<Answer> decide(std::optional<Fence> lapsed) {
    if (const Record* record = session_->live()) {
      if (record->fingerprint != request_.fingerprint) return Answer{Status::mismatch};
      if (record->result) return Answer{Status::replayed, *record->result};
      if (record->lease_ends > session_->now) return Answer{Status::in_progress};
      if (record->fence != lapsed) return Answer{.status = Status::outcome_unknown, .lapsed = record->fence};
    }
    return session_->locked ? std::nullopt : std::optional{Answer{Status::in_progress}};
  }

  /// Locks the key again, however late the request is by now. False if the claim has gone to another.
  bool reenter(Fence fence) {
    for (Polling polling{backend_, nullptr};;) {
      session_ = backend_.open(id_, backend_.patience());
      const Record* record = session_->live();
      if (record != nullptr && record->fence != fence) return false;
      if (session_->locked) return true;
      session_.reset();
      if (!polling.pause()) throw Fault{"the key stayed locked, so its result could not be stored"};
    }
  }

  void lapse_if_possible(Fence fence) {
    try {
      if (reenter(fence)) commit(claim(fence, {}));
    } catch (const Fault&) {
      // The claim then lapses at the end of its lease.
    }
  }

  /// The effect may have been committed without its record, so it must not look as if it never happened.
  void require_transaction() {
    if (!session_->ended_early()) return;
    commit(claim(next_fence(), {}));
    throw std::logic_error{
        "ballast: an idempotent handler ended the store's transaction; use savepoints instead"};
  }

  Answer finish(Handled handled, Fence fence) {
    Record record = claim(fence, {});
    if (!fits(handled)) {
      commit(record);
      return {Status::outcome_unknown, {}, size_problem(handled), fence};
    }
    record.result = std::move(handled.result);
    commit(record);
    return {Status::executed, *std::move(record.result)};
  }

  void commit(const Record& record) {
    session_->commit(&record);
    session_.reset();
    // Twice as many are purged as were added, so that a backlog drains.
    if (++backend_.additions % (purge_batch / 2) != 0) return;
    try {
      backend_.purge({std::chrono::steady_clock::now() + milliseconds{250}, {}});
    } catch (const Fault&) {
      // The record is committed, and a later call will purge.
    }
  }

  [[nodiscard]] Record claim(Fence fence, Micros lease) const {
    const Micros ends = session_->now + lease;
    return {request_.fingerprint, std::nullopt, fence, ends, ends + micros(backend_.options.lifetime)};
  }

  /// From the clock, so that it grows even past a record that has been erased.
  [[nodiscard]] Fence next_fence() const noexcept {
    const std::int64_t last = session_->record ? static_cast<std::int64_t>(session_->record->fence) : 0;
    std::int64_t issued = backend_.last_fence.load();
    std::int64_t next = 0;
    do {
      next = std::max({last, issued, session_->now.count()}) + 1;
    } while (!backend_.last_fence.compare_exchange_weak(issued, next));
    return Fence{next};
  }

  [[nodiscard]] bool fits(const Handled& handled) const noexcept {
    return handled.result.size() <= backend_.options.max_result_bytes;
  }
  [[nodiscard]] std::string size_problem(const Handled& handled) const {
    return "ballast: the result has " + std::to_string(handled.result.size()) +
           " bytes, and max_result_bytes is " + std::to_string(backend_.options.max_result_bytes);
  }

  Backend& backend_;
  const Request& request_;
  Id id_;
  std::unique_ptr<Session> session_;
};

template <class Run>
Answer answer_of(Backend& backend, const Request& request, const Run& run) {
  try {
    Visit visit{backend, request};
    return run(visit);
  } catch (const Fault& fault) {
    return {fault.status(), {}, fault.what()};
  }
}

}  // namespace

Answer Store::transact(const Request& request, const std::function<Handled(void*)>& handler) const {
  return answer_of(*backend_, request, [&](Visit& visit) { return visit.transact(handler); });
}

Answer Store::once_outside(const Request& request, const std::function<Handled(Fence)>& handler) const {
  return answer_of(*backend_, request, [&](Visit& visit) { return visit.outside(std::nullopt, handler); });
}

Answer Store::take_over(const Request& request, Fence lapsed,
                        const std::function<Handled(Fence)>& handler) const {
  return answer_of(*backend_, request, [&](Visit& visit) { return visit.outside(lapsed, handler); });
}

std::size_t Store::purge() const {
  try {
    return backend_->purge(backend_->patience());
  } catch (const Fault& fault) {
    // Inside a handler, a `Fault` would be taken for the outer call's own.
    throw std::runtime_error{fault.what()};
  }
}

}  // namespace ballast::idempotency
