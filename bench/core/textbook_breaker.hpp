// The baseline: a mutex taken once to admit and once to record, over a ring of 100 outcomes.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>

class TextbookBreaker {
 public:
  bool admit() {
    const std::lock_guard lock{mutex_};
    return !open_;
  }

  void record(bool failed) {
    const std::lock_guard lock{mutex_};
    failures_ += static_cast<int>(failed) - static_cast<int>(ring_[next_]);
    ring_[next_] = failed;
    next_ = next_ + 1 == ring_.size() ? 0 : next_ + 1;
    if (calls_ < 100) ++calls_;
    open_ = calls_ >= 20 && 2 * failures_ >= calls_;
  }

 private:
  std::mutex mutex_;
  std::array<bool, 100> ring_{};
  std::size_t next_ = 0;
  int calls_ = 0;
  int failures_ = 0;
  bool open_ = false;
};
