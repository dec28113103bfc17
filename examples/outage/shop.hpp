// The service: a fixed pool of threads behind one queue. Product pages need a price; help pages need nothing.
#pragma once

#include <httplib.h>

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "prices.hpp"

namespace outage {

using Clock = std::chrono::steady_clock;

enum class Page : std::uint8_t { product, help };

struct Request {
  Page page = Page::help;
  Clock::time_point arrived{};
  std::optional<Clock::time_point> started{};
  std::optional<Clock::time_point> answered{};
  bool has_price = false;
};

struct Load {
  int stuck_threads = 0;
  int queued = 0;
};

/// Keeps every request for the report, so its memory is bounded only by the length of the run.
class Shop {
 public:
  static constexpr std::size_t threads = 16;
  /// A thread is stuck once it has spent this long on one request.
  static constexpr std::chrono::milliseconds stuck_after{250};

  explicit Shop(std::function<Price()> fetch_price) : fetch_price_{std::move(fetch_price)} {}
  ~Shop() { pool_.shutdown(); }

  void receive(Page page) {
    const std::lock_guard lock{mutex_};
    pool_.enqueue([this, page, number = requests_.size()] { serve(page, number); });
    requests_.push_back({.page = page, .arrived = Clock::now()});
  }

  [[nodiscard]] Load load() const {
    const std::lock_guard lock{mutex_};
    const Clock::time_point now = Clock::now();
    Load load;
    for (const Request& request : requests_) {
      if (!request.started) {
        ++load.queued;
      } else if (!request.answered && now - *request.started >= stuck_after) {
        ++load.stuck_threads;
      }
    }
    return load;
  }

  /// Every request so far, once all have been answered.
  [[nodiscard]] std::vector<Request> drain() {
    std::unique_lock lock{mutex_};
    progress_.wait(lock, [this] { return answered_ == requests_.size(); });
    return requests_;
  }

 private:
  void serve(Page page, std::size_t number) {
    std::unique_lock lock{mutex_};
    requests_[number].started = Clock::now();
    lock.unlock();

    const bool has_price = page == Page::product && fetch_price_().has_value();

    lock.lock();
    requests_[number].answered = Clock::now();
    requests_[number].has_price = has_price;
    ++answered_;
    progress_.notify_all();
  }

  std::function<Price()> fetch_price_;
  mutable std::mutex mutex_;
  std::condition_variable progress_;
  std::vector<Request> requests_;
  std::size_t answered_ = 0;
  httplib::ThreadPool pool_{threads};
};

}  // namespace outage
