// Two copies of a shop get the same traffic while their price servers hang and then recover. One calls its
// server through Ballast; prices.hpp holds the whole difference.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <iostream>
#include <string>
#include <thread>

#include "price_server.hpp"
#include "prices.hpp"
#include "report.hpp"
#include "shop.hpp"

namespace outage {
namespace {

constexpr std::chrono::milliseconds between_requests = 10ms;
constexpr std::chrono::seconds healthy_for = 3s;
constexpr std::chrono::seconds hanging_for = 7s;
constexpr std::chrono::seconds recovered_for = 5s;

/// A shop, its price server and what was measured of them.
struct Side {
  template <class Fetch>
  explicit Side(const Fetch& fetch) : shop{[this, fetch] { return fetch(server.url()); }} {}

  void conclude(const Outage& outage) {
    add_requests(figures, shop.drain(), outage);
    figures.calls_to_sick_server = server.calls_while_hanging();
  }

  PriceServer server;
  Shop shop;
  Figures figures;
};

class Demo {
 public:
  bool run() {
    print_heading();
    const ballast::Subscription live = prices_.breaker()->on_state_change(
        [](const ballast::Event& event) { std::printf("%62s%s\n", "", to_string(event).c_str()); });

    Outage outage;
    send_traffic(healthy_for);
    for (Side* side : {&without_, &with_}) side->server.hang();
    outage.began = Clock::now();
    send_traffic(hanging_for);
    for (Side* side : {&without_, &with_}) side->server.recover();
    outage.ended = Clock::now();
    send_traffic(recovered_for);
    for (Side* side : {&without_, &with_}) side->conclude(outage);

    std::cout << '\n';
    print_report(without_.figures, with_.figures);
    return ballast_helped(without_.figures, with_.figures);
  }

 private:
  /// Requests arrive on schedule whether or not earlier ones have been answered.
  void send_traffic(std::chrono::seconds length) {
    Clock::time_point next = Clock::now();
    for (const auto end = elapsed_ + length; elapsed_ < end;) {
      const Page page = elapsed_ / between_requests % 2 == 0 ? Page::product : Page::help;
      for (Side* side : {&without_, &with_}) {
        side->shop.receive(page);
        if (side->server.hanging()) side->figures.stuck_threads.push_back(side->shop.load().stuck_threads);
      }
      // If this process is stalled, the script resumes where it was and does not rush through the outage.
      next = std::max(next + between_requests, Clock::now() - 100ms);
      std::this_thread::sleep_until(next);
      elapsed_ += between_requests;
      if (elapsed_ % 1s == 0s) print_status();
    }
  }

  static void print_heading() {
    std::cout << "Two shops with " << Shop::threads << " threads each get " << 1s / between_requests
              << " requests a second. Half are product pages, which ask a\nprice server over HTTP; half are "
              << "help pages, which do not. The price server hangs for " << hanging_for.count() << " s.\n"
              << "A thread is stuck after " << Shop::stuck_after.count() << " ms on one request.\n\n"
              << "                  without Ballast   with Ballast\n"
              << "time   server     stuck   queued    stuck   queued   breaker\n";
  }

  void print_status() const {
    const Load without = without_.shop.load();
    const Load with = with_.shop.load();
    const std::string state{to_string(prices_.breaker()->state())};
    std::printf("%2d s   %-7s %8d %8d %8d %8d   %s\n", static_cast<int>(elapsed_ / 1s),
                with_.server.hanging() ? "HANGING" : "healthy", without.stuck_threads, without.queued,
                with.stuck_threads, with.queued, state.c_str());
  }

  ballast::Pipeline prices_ = price_pipeline();
  Side without_{plain_price};
  // The shop owns the client, so its connections close before the server waits for them to.
  Side with_{[client = ballast::curl::Client{prices_, {}, support::ignore_proxies}](const std::string& url) {
    return protected_price(client, url);
  }};
  std::chrono::milliseconds elapsed_{};
};

}  // namespace
}  // namespace outage

int main() try {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // live through a pipe too
  if (outage::Demo{}.run()) return 0;
  std::cerr << "outage: Ballast did not help. It must speed up help pages, spare the server and recover.\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << "outage: " << error.what() << '\n';
  return 1;
}
