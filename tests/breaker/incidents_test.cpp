#include "breaker/incidents.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <limits>
#include <numeric>
#include <vector>

namespace ballast::test {
namespace {

struct Traffic {
  double rate;
  std::uint64_t seeds;
  double margin = std::numeric_limits<double>::infinity();
};

using Scores = std::array<double, incidents.size()>;

double total(const Scores& scores) { return std::accumulate(scores.begin(), scores.end(), 0.0); }

/// The mean over the seeds and then over the rates, printed as a row of the table in the docs.
Scores measure(std::string_view name, const BreakerOptions& options, const std::vector<Traffic>& traffic) {
  Scores scores{};
  std::cout << "| " << name << std::fixed << std::setprecision(1);
  for (std::size_t column = 0; column < incidents.size(); ++column) {
    for (const auto [rate, seeds, margin] : traffic) {
      for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        IncidentRun run{options, incidents[column], rate, seed * incidents.size() + column};
        scores[column] += run.score(margin) / static_cast<double>(seeds * traffic.size());
      }
    }
    std::cout << " | " << scores[column];
  }
  std::cout << " | " << total(scores) << " |\n";
  return scores;
}

// BALLAST_INCIDENT_SEEDS asks for the full measure, which needs an optimised build.
TEST(Incidents, TheDefaultMakesAtMostHalfTheWrongDecisionsOfHystrix) {
  std::vector<Traffic> traffic{{2, 20}, {50, 2}, {.rate = 1000, .seeds = 1, .margin = 15}};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running
  if (const char* seeds = std::getenv("BALLAST_INCIDENT_SEEDS")) {
    for (Traffic& level : traffic) level = {level.rate, std::stoul(seeds)};
    measure("Resilience4j", BreakerOptions::resilience4j(), traffic);
  }
  const Scores hystrix = measure("Hystrix", BreakerOptions::hystrix(), traffic);
  const Scores ours = measure("Default", {}, traffic);

  EXPECT_NEAR(total(hystrix), 100, 15) << "a plain model of Hystrix's rules scores 100";
  EXPECT_LE(total(ours), total(hystrix) / 2);
  constexpr double noise = 0.5;
  for (std::size_t column = 0; column < incidents.size(); ++column) {
    EXPECT_LE(ours[column], hystrix[column] + noise) << incidents[column].name;
  }
}

}  // namespace
}  // namespace ballast::test
