#include "breaker/time_window.hpp"

namespace ballast::detail {

void TimeWindow::move_to(TimePoint now) noexcept {
  if (now < second_ends()) return;
  const auto second = std::chrono::floor<std::chrono::seconds>(now.time_since_epoch());
  expire((second - second_).count());
  second_ = second;
}

void TimeWindow::add(Sample sample) noexcept {
  Bucket& bucket = buckets_[newest_];
  ++bucket.calls;
  bucket.failures += sample.failed ? 1 : 0;
  bucket.slow += sample.slow ? 1 : 0;
  counts_.add(sample);
}

void TimeWindow::add_successes(std::uint64_t count) noexcept {
  buckets_[newest_].calls += count;
  counts_.calls += count;
}

void TimeWindow::clear() noexcept { expire(buckets_.size()); }

TimePoint TimeWindow::busy_since() const noexcept {
  std::size_t age = buckets_.size() - 1;
  while (age > 0 && buckets_[(newest_ + buckets_.size() - age) % buckets_.size()].calls == 0) --age;
  return TimePoint{second_ - std::chrono::seconds{age}};
}

void TimeWindow::expire(std::uint64_t seconds) noexcept {
  // Once every bucket is empty, any of them can be the newest.
  for (; seconds > 0 && counts_.calls > 0; --seconds) {
    newest_ = newest_ + 1 == buckets_.size() ? 0 : newest_ + 1;
    Bucket& bucket = buckets_[newest_];
    counts_.calls -= bucket.calls;
    counts_.failures -= bucket.failures;
    counts_.slow -= bucket.slow;
    bucket = {};
  }
}

}  // namespace ballast::detail
