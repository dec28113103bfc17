#include "events/mailbox.hpp"

#include <chrono>
#include <new>

namespace ballast::detail {
namespace {

constexpr std::size_t longest_backlog = 65'536;

// A courier is somebody's call. After this many events the next thread to post relieves it, so that a flood
// from other threads cannot keep it for ever.
constexpr std::size_t longest_stint = 16;

// The listener may be waiting for the very thread that has come to relieve its courier.
constexpr std::chrono::milliseconds longest_relief_wait{10};

constinit thread_local int listeners_running = 0;

}  // namespace

void Mailbox::post(const Event& event) noexcept {
  if (!kinds_.contains(event.kind)) return;
  const Lock lock{mutex_};
  if (closed_) return;
  if (backlog_of(event) == longest_backlog) {
    ++dropped_;
    return;
  }
  try {
    events_.push_back(event);
    ++backlog_of(event);
  } catch (const std::bad_alloc&) {
    ++dropped_;
  }
}

void Mailbox::deliver() noexcept {
  Listener released;  // destroyed after the lock is released
  Lock lock{mutex_};
  if (events_.empty() || !take_over(lock)) return;
  while (!events_.empty() && !relief_waiting_) tell_next(lock);
  courier_ = {};
  if (closed_) released = std::move(listener_);
  vacated_.notify_all();
}

bool Mailbox::take_over(Lock& lock) noexcept {
  if (relief_waiting_) return false;
  if (courier_ != std::thread::id{}) {
    // A thread inside a listener never waits here: the courier's listener might be waiting for it.
    if (stint_ < longest_stint || listeners_running > 0) return false;
    relief_waiting_ = true;
    const bool vacant =
        vacated_.wait_for(lock, longest_relief_wait, [this] { return courier_ == std::thread::id{}; });
    relief_waiting_ = false;
    if (!vacant) return false;
  }
  courier_ = std::this_thread::get_id();
  stint_ = 0;
  return true;
}

void Mailbox::tell_next(Lock& lock) noexcept {
  const Event event = std::move(events_.front());
  events_.pop_front();
  --backlog_of(event);
  ++stint_;

  lock.unlock();
  ++listeners_running;
  try {
    listener_(event);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a listener's fault must not fail the call that it observes
  }
  --listeners_running;
  lock.lock();
}

void Mailbox::close() noexcept {
  Listener released;
  Lock lock{mutex_};
  closed_ = true;
  events_.clear();
  if (courier_ == std::this_thread::get_id()) return;  // from the listener itself, which `deliver` releases
  vacated_.wait(lock, [this] { return courier_ == std::thread::id{}; });
  released = std::move(listener_);
}

}  // namespace ballast::detail
