// Runs a client's calls on the test's own thread.
#pragma once

#include <gtest/gtest.h>

#include <ballast/beast.hpp>
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <deque>
#include <functional>

#include "support/net/scripted_server.hpp"

namespace ballast::test {

namespace net = boost::asio;
using namespace std::chrono_literals;
using beast::Client;

class ClientLoop {
 public:
  struct Pending {
    net::cancellation_signal signal;
    std::optional<http::Result> result;
  };

  Pending& start(net::awaitable<http::Result> call) {
    Pending& pending = calls_.emplace_back();
    spawn(keep(std::move(call), pending), pending.signal.slot());
    return pending;
  }
  http::Result finish(Pending& pending) {
    until([&] { return pending.result.has_value(); });
    return *pending.result;
  }
  http::Result operator()(net::awaitable<http::Result> call) { return finish(start(std::move(call))); }

  void spawn(net::awaitable<void> task, net::cancellation_slot slot = {}) {
    net::co_spawn(io, std::move(task),
                  net::bind_cancellation_slot(slot, [](const std::exception_ptr& thrown) {
                    if (thrown) std::rethrow_exception(thrown);
                  }));
  }
  /// The condition may come true on a server's thread.
  void until(const std::function<bool()>& holds) {
    while (!holds()) {
      io.restart();
      io.run_one_for(1ms);
    }
  }

 private:
  static net::awaitable<void> keep(net::awaitable<http::Result> call, Pending& pending) {
    pending.result.emplace(co_await std::move(call));
  }

  std::deque<Pending> calls_;

 public:
  net::io_context io;
};

/// Three attempts with no wait or budget to speak of.
inline Pipeline retrying(std::optional<Duration> timeout = {}) {
  return Pipeline{
      {.retry = RetryOptions{.backoff = {.initial = 1us}, .budget = TokenBudget{.max_tokens = 1000}},
       .timeout = timeout}};
}

inline std::string problem_of(const http::Result& result) {
  return result || !result.error().cause() ? "" : result.error().cause()->problem;
}

inline testing::AssertionResult failed_with(const http::Result& result, std::string_view words,
                                            int attempts) {
  if (problem_of(result).find(words) != std::string::npos && result.attempts() == attempts) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << result.attempts()
                                     << " attempts: " << (result ? "a reply" : result.error().message())
                                     << ": " << problem_of(result);
}

inline std::vector<std::string> to_loopback(const std::string& /*host*/) { return {"127.0.0.1"}; }

inline std::string with_host(std::string url, std::string_view host) {
  return url.replace(url.find("127.0.0.1"), 9, host);
}

}  // namespace ballast::test
