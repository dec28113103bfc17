// Sends the same requests to a server that sometimes stalls, without hedging and with it, and compares.
#include <ballast/asio.hpp>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "stalling_server.hpp"
#include "support/percentile.hpp"
#include "support/table.hpp"

namespace hedging {
namespace {

using namespace std::chrono_literals;

constexpr int clients = 4;
constexpr int calls = 2000;
constexpr auto hedge_after = 20ms;
// Keeps this process mostly idle, so that a busy machine seldom holds up a call.
constexpr auto between_calls = 5ms;

struct Figures {
  std::vector<std::chrono::nanoseconds> latencies;
  int requests = 0;

  [[nodiscard]] std::chrono::nanoseconds latency(std::size_t percent) const {
    return support::percentile(latencies, percent);
  }
  [[nodiscard]] double extra_percent() const { return 100.0 * (requests - calls) / calls; }
};

/// Knows nothing of hedging: an attempt that loses is cancelled in whichever operation it is waiting.
asio::awaitable<std::int32_t> ask(tcp::endpoint server, std::int32_t number) {
  tcp::socket socket{co_await asio::this_coro::executor};
  co_await socket.async_connect(server, asio::use_awaitable);
  co_await asio::async_write(socket, asio::buffer(&number, sizeof number), asio::use_awaitable);
  std::int32_t echoed = -1;
  co_await asio::async_read(socket, asio::buffer(&echoed, sizeof echoed), asio::use_awaitable);
  co_return echoed;
}

asio::awaitable<void> client(const ballast::Pipeline& pipeline, tcp::endpoint server, Figures& figures) {
  for (std::int32_t number = 0; number < calls / clients; ++number) {
    const auto began = std::chrono::steady_clock::now();
    const auto echoed = co_await ballast::co_call(pipeline, [&] { return ask(server, number); });
    if (echoed.value() != number) throw std::runtime_error{"a call got another's reply"};
    figures.latencies.push_back(std::chrono::steady_clock::now() - began);
    co_await ballast::co_sleep({}, between_calls);
  }
}

Figures measure(const ballast::Pipeline& pipeline) {
  asio::io_context io;
  StallingServer server{io};
  Figures figures;
  int active = clients;
  for (int i = 0; i < clients; ++i) {
    asio::co_spawn(io, client(pipeline, server.address(), figures), [&](const std::exception_ptr& thrown) {
      if (thrown) std::rethrow_exception(thrown);
      if (--active == 0) server.close();
    });
  }
  io.run();
  figures.requests = server.requests();
  return figures;
}

std::string decimal(double value) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << value;
  return text.str();
}

bool run() {
  std::cout << clients << " clients make " << calls << " calls over loopback TCP. The server stalls "
            << StallingServer::stalled_percent << "% of its replies by " << StallingServer::stall.count()
            << " ms.\nA hedge starts after " << hedge_after.count() << " ms.\n\n"
            << std::flush;
  const Figures plain = measure(ballast::Pipeline{{.deadline = 5s}});
  const Figures hedged =
      measure(ballast::Pipeline{{.deadline = 5s, .hedge = ballast::HedgeOptions{.after = hedge_after}}});

  using support::in_milliseconds;
  support::print_table(
      std::cout,
      {{"", "without hedging", "with hedging"},
       {"Latency, p50", in_milliseconds(plain.latency(50)), in_milliseconds(hedged.latency(50))},
       {"Latency, p99", in_milliseconds(plain.latency(99)), in_milliseconds(hedged.latency(99))},
       {"Requests at the server", std::to_string(plain.requests), std::to_string(hedged.requests)},
       {"Extra load", decimal(plain.extra_percent()) + "%", decimal(hedged.extra_percent()) + "%"}});
  const double fall = std::chrono::duration<double>{plain.latency(99)} / hedged.latency(99);
  std::cout << "\np99 fell " << decimal(fall) << "-fold for " << decimal(hedged.extra_percent())
            << "% more requests.\n";
  return fall >= 5 && hedged.extra_percent() <= 5;
}

}  // namespace
}  // namespace hedging

int main() try {
  if (hedging::run()) return 0;
  std::cerr << "hedging: p99 must fall at least 5-fold for at most 5% more requests.\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << "hedging: " << error.what() << '\n';
  return 1;
}
