#include "time/alarm_queue.hpp"

namespace ballast::detail {

std::uint64_t AlarmQueue::add(TimePoint time, Alarm::Purpose purpose, std::function<void()> ring) {
  Lock lock{mutex_};
  before_add(time);
  const std::uint64_t id = ++last_id_;
  pending_.emplace(std::pair{time, id}, Pending{purpose, std::move(ring)});
  if (purpose == Alarm::Purpose::sleeper) ++sleepers_;
  after_add(lock);
  return id;
}

void AlarmQueue::remove(TimePoint time, std::uint64_t id) noexcept {
  Alarms::node_type removed;  // destroyed after the lock is released
  Lock lock{mutex_};
  if (const auto alarm = pending_.find({time, id}); alarm != pending_.end()) {
    removed = take(alarm);
  } else {
    rung_.wait(lock, [&] { return !ringing_elsewhere(id); });
  }
}

void AlarmQueue::ring_earliest(Lock& lock) noexcept {
  Alarms::node_type alarm = take(pending_.begin());
  Ringing ringing{alarm.key().second, std::this_thread::get_id(), ringing_};
  ringing_ = &ringing;

  lock.unlock();
  alarm.mapped().ring();
  alarm = {};
  lock.lock();

  Ringing** link = &ringing_;
  while (*link != &ringing) link = &(*link)->next;
  *link = ringing.next;
  rung_.notify_all();
}

AlarmQueue::Alarms::node_type AlarmQueue::take(Alarms::iterator alarm) noexcept {
  if (alarm->second.purpose == Alarm::Purpose::sleeper) --sleepers_;
  return pending_.extract(alarm);
}

bool AlarmQueue::ringing_elsewhere(std::uint64_t id) const noexcept {
  for (const Ringing* ringing = ringing_; ringing != nullptr; ringing = ringing->next) {
    if (ringing->id == id) return ringing->thread != std::this_thread::get_id();
  }
  return false;
}

}  // namespace ballast::detail
