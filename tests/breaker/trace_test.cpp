#include <fstream>
#include <map>
#include <memory>
#include <sstream>

#include "breaker/play.hpp"

namespace ballast::test {
namespace {

BreakerOptions read_case(std::istream& fields) {
  std::string unit;
  int window = 0, minimum = 0, slow_ms = 0, open_ms = 0, probes = 0;
  double failure_percent = 0, slow_percent = 0;
  fields >> unit >> window >> minimum >> failure_percent >> slow_ms >> slow_percent >> open_ms >> probes;
  FailureRate rate{.window = LastCalls{window},
                   .minimum_calls = minimum,
                   .threshold = failure_percent / 100,
                   .slow_after = 1ms * slow_ms,
                   .slow_threshold = slow_percent / 100};
  if (unit == "seconds") rate.window = LastSeconds{window};
  return {.trip = rate, .open_for = 1ms * open_ms, .probes = probes, .probe_rule = ProbeRule::failure_rate};
}

class Replay {
 public:
  explicit Replay(const BreakerOptions& options) : rig_{options} {}

  void step(std::chrono::milliseconds time, std::istream& fields) {
    static const std::map<std::string, Outcome> outcomes{
        {"success", Outcome::success}, {"failure", Outcome::failure}, {"ignored", Outcome::ignored}};
    std::string what, state;
    int call = 0;
    ASSERT_TRUE(fields >> what >> call >> state);
    rig_.clock.advance(TimePoint{time} - rig_.clock.now());

    if (!outcomes.contains(what)) {
      const Permit& permit = permits_[call] = rig_.breaker.try_acquire();
      ASSERT_EQ(permit ? "admitted" : "refused", what);
    } else if (state == "-") {
      const auto before = std::pair{rig_.state(), window_of(rig_.breaker)};
      permits_.at(call).record(outcomes.at(what));
      ASSERT_EQ((std::pair{rig_.state(), window_of(rig_.breaker)}), before);
      return;
    } else {
      permits_.at(call).record(outcomes.at(what));
    }
    ASSERT_EQ(to_string(rig_.state()), state);
  }

  [[nodiscard]] std::size_t calls() const { return permits_.size(); }

 private:
  Rig rig_;
  std::map<int, Permit> permits_;
};

TEST(Resilience4jTrace, EveryDecisionIsTheSame) {
  std::ifstream trace{BALLAST_TESTS_DIR "/breaker/resilience4j.txt"};
  std::vector<std::unique_ptr<Replay>> cases;
  int number = 0;
  for (std::string line; std::getline(trace, line);) {
    ++number;
    if (line.starts_with('#')) continue;
    std::istringstream fields{line};
    std::string first;
    fields >> first;
    if (first == "case") {
      cases.push_back(std::make_unique<Replay>(read_case(fields)));
    } else {
      ASSERT_NO_FATAL_FAILURE(cases.back()->step(1ms * std::stoi(first), fields))
          << "line " << number << ": " << line;
    }
  }
  EXPECT_EQ(cases.size(), 24U);
  for (const auto& replay : cases) EXPECT_EQ(replay->calls(), 300U);
}

}  // namespace
}  // namespace ballast::test
