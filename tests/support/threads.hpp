// Ordering the threads of a test without sleeping. A wait that never ends meets CTest's time limit.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "support/work.hpp"

namespace ballast::test {

/// Holds threads until it is opened.
class Gate {
 public:
  void open() {
    const std::lock_guard lock{mutex_};
    open_ = true;
    opened_.notify_all();
  }
  void wait() {
    std::unique_lock lock{mutex_};
    opened_.wait(lock, [this] { return open_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  bool open_ = false;
};

/// Counts how many threads are inside at once.
class Crowd {
 public:
  void enter() {
    const int inside = ++inside_;
    for (int most = most_; most < inside && !most_.compare_exchange_weak(most, inside);) {
    }
  }
  void leave() { --inside_; }
  [[nodiscard]] int most() const { return most_; }

 private:
  std::atomic<int> inside_{0};
  std::atomic<int> most_{0};
};

/// A call on a thread of its own.
class Background {
 public:
  explicit Background(std::function<Answer()> caller)
      : thread_{[this, caller = std::move(caller)] { answer_.emplace(caller()); }} {}

  /// Waits for the call to end.
  const Answer& get() {
    if (thread_.joinable()) thread_.join();
    return answer_.value();
  }

 private:
  std::optional<Answer> answer_;
  std::jthread thread_;
};

inline void wait_until(const std::function<bool()>& holds) {
  while (!holds()) std::this_thread::yield();
}

/// Runs `body` on `count` threads that start together, and waits for them.
inline void on_threads(int count, const std::function<void()>& body) {
  Gate start;
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&] {
      start.wait();
      body();
    });
  }
  start.open();
}

}  // namespace ballast::test
