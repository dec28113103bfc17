// The dependency. While it hangs it accepts requests and answers none, like a server stuck on a lock.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <string>
#include <thread>

#include "support/loopback_server.hpp"

namespace outage {

class PriceServer {
 public:
  ~PriceServer() { recover(); }

  void hang() { hanging_ = true; }
  void recover() {
    hanging_ = false;
    hanging_.notify_all();
  }

  [[nodiscard]] bool hanging() const { return hanging_; }
  [[nodiscard]] int calls_while_hanging() const { return calls_while_hanging_; }
  [[nodiscard]] const std::string& url() const { return server_.url(); }

 private:
  // A hung request keeps its thread after the client has left, and one that found no thread would go
  // uncounted. The shop can send about a hundred in the outage.
  static constexpr std::size_t threads = 160;
  static constexpr std::chrono::milliseconds time_to_answer{20};

  void answer(httplib::Response& response) {
    if (hanging_) ++calls_while_hanging_;
    hanging_.wait(true);
    std::this_thread::sleep_for(time_to_answer);
    response.set_content("9.99", "text/plain");
  }

  std::atomic<bool> hanging_{false};
  std::atomic<int> calls_while_hanging_{0};
  support::LoopbackServer server_{threads, [this](const httplib::Request& /*request*/,
                                                  httplib::Response& response) { answer(response); }};
};

}  // namespace outage
