// Turns what a shop recorded into figures, and prints two shops' side by side.
#pragma once

#include <algorithm>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "shop.hpp"
#include "support/percentile.hpp"
#include "support/table.hpp"

namespace outage {

struct Outage {
  Clock::time_point began{};
  Clock::time_point ended{};
};

struct Figures {
  std::vector<int> stuck_threads{};  // sampled through the outage
  std::vector<Clock::duration> help_latencies{};
  std::vector<Clock::duration> product_latencies{};
  int products_with_price = 0;
  int calls_to_sick_server = 0;
  /// From the end of the outage until a request that arrived after it was first answered with a price.
  std::optional<Clock::duration> time_to_recover{};
};

/// Latency runs from arrival, so it includes the time in the queue.
inline void add_requests(Figures& figures, const std::vector<Request>& requests, const Outage& outage) {
  for (const Request& request : requests) {
    if (request.arrived < outage.began) continue;
    if (request.arrived < outage.ended) {
      auto& latencies = request.page == Page::help ? figures.help_latencies : figures.product_latencies;
      latencies.push_back(*request.answered - request.arrived);
      if (request.has_price) ++figures.products_with_price;
    } else if (request.has_price) {
      const Clock::duration taken = *request.answered - outage.ended;
      figures.time_to_recover = std::min(taken, figures.time_to_recover.value_or(taken));
    }
  }
}

inline void print_report(const Figures& without, const Figures& with) {
  using std::to_string;
  using support::in_milliseconds;
  using support::percentile;
  const auto row = [&](const char* label, auto text) {
    return support::Row{label, text(without), text(with)};
  };
  support::print_table(
      std::cout,
      {{"During the outage", "without Ballast", "with Ballast"},
       row("Threads stuck, peak", [](auto& f) { return to_string(percentile(f.stuck_threads, 100)); }),
       row("Threads stuck, median", [](auto& f) { return to_string(percentile(f.stuck_threads, 50)); }),
       row("Help page latency, median",
           [](auto& f) { return in_milliseconds(percentile(f.help_latencies, 50)); }),
       row("Help page latency, p99",
           [](auto& f) { return in_milliseconds(percentile(f.help_latencies, 99)); }),
       row("Product page latency, median",
           [](auto& f) { return in_milliseconds(percentile(f.product_latencies, 50)); }),
       row("Product pages that got a price in the end",
           [](auto& f) {
             return to_string(f.products_with_price) + " of " + to_string(f.product_latencies.size());
           }),
       row("Calls that hit the sick server", [](auto& f) { return to_string(f.calls_to_sick_server); }),
       row("Time to recover afterwards",
           [](auto& f) { return f.time_to_recover ? in_milliseconds(*f.time_to_recover) : "never"; })});
}

/// Asks only for the direction of each difference, so that a loaded machine gives the same answer.
inline bool ballast_helped(const Figures& without, const Figures& with) {
  return support::percentile(with.help_latencies, 50) < support::percentile(without.help_latencies, 50) &&
         with.calls_to_sick_server < without.calls_to_sick_server && with.time_to_recover.has_value();
}

}  // namespace outage
