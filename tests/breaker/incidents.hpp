// Sends simulated traffic through a real breaker while its dependency has an incident, and counts the wrong
// decisions. docs/default-breaker.md describes the measure.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <string_view>

#include "ballast/breaker/circuit_breaker.hpp"
#include "ballast/time/manual_clock.hpp"
#include "retry/random.hpp"

namespace ballast::test {

/// Times are in seconds.
struct Incident {
  std::string_view name;
  double run;
  double lasts = 0;
  double down_for = lasts;  // at the start of each period
  double period = lasts;
  double failure_takes = 0.02;  // while down
  double error_rate = 0.01;     // while up
};

inline constexpr std::array incidents{
    Incident{.name = "outage", .run = 360, .lasts = 45},
    Incident{.name = "hang", .run = 360, .lasts = 45, .failure_takes = 2},
    Incident{.name = "long outage", .run = 480, .lasts = 200},
    Incident{.name = "restart", .run = 300, .lasts = 4},
    Incident{.name = "blips", .run = 400, .lasts = 240, .down_for = 0.2, .period = 30},
    Incident{.name = "flapping", .run = 480, .lasts = 240, .down_for = 15, .period = 40},
    Incident{.name = "steady 5%", .run = 300, .error_rate = 0.05},
    Incident{.name = "steady 20%", .run = 300, .error_rate = 0.2},
};

/// One run. The same seed gives every breaker the same arrivals and the same fate for each.
class IncidentRun {
 public:
  IncidentRun(BreakerOptions options, const Incident& incident, double rate, std::uint64_t seed)
      : incident_{incident}, rate_{rate}, random_{seed}, breaker_{seeded(std::move(options)), clock_} {}

  /// Calls sent into an outage or refused though they would have succeeded, in seconds' worth of traffic.
  /// Traffic further than `margin` seconds from the trouble is left out.
  double score(double margin) {
    const double ends = std::min(incident_.run, starts_ + incident_.lasts * scale_ + margin);
    double wrong = 0;
    for (double time = std::max(0.0, starts_ - margin) + gap(); time < ends; time += gap()) {
      finish_calls(time);
      const bool down = is_down(time);
      const bool fails = random_.draw() < incident_.error_rate || down;
      if (Permit permit = breaker_.try_acquire()) {
        const double takes = down ? incident_.failure_takes : 0.02;
        (takes > 0.02 ? hanging_ : prompt_).push_back({time + takes, fails, std::move(permit)});
        if (down) ++wrong;
      } else if (!fails) {
        ++wrong;
      }
    }
    return wrong / rate_;
  }

 private:
  struct Flight {
    double ends;
    bool fails;
    Permit permit;
  };

  BreakerOptions seeded(BreakerOptions options) {
    options.seed = static_cast<std::uint64_t>(random_.draw() * 0x1p53);
    return options;
  }

  double gap() { return -std::log1p(-random_.draw()) / rate_; }

  [[nodiscard]] bool is_down(double time) const {
    const double since = (time - starts_) / scale_;
    return since >= 0 && since < incident_.lasts && std::fmod(since, incident_.period) < incident_.down_for;
  }

  void finish_calls(double time) {
    for (;;) {
      const bool hang_first = !hanging_.empty() && (prompt_.empty() || hanging_[0].ends < prompt_[0].ends);
      std::deque<Flight>& flights = hang_first ? hanging_ : prompt_;
      if (flights.empty() || flights.front().ends > time) break;
      Flight& flight = flights.front();
      advance_to(flight.ends);
      flight.permit.record(flight.fails ? Outcome::failure : Outcome::success);
      flights.pop_front();
    }
    advance_to(time);
  }

  void advance_to(double time) {
    const auto nanoseconds = static_cast<std::int64_t>(time * 1e9);
    clock_.advance(std::chrono::nanoseconds{nanoseconds - std::exchange(now_, nanoseconds)});
  }

  Incident incident_;
  double rate_;
  detail::Random random_;
  double starts_ = 60 + 10 * random_.draw();
  double scale_ = 0.7 + 0.6 * random_.draw();
  ManualClock clock_;
  std::int64_t now_ = 0;
  CircuitBreaker breaker_;
  // Each in order of ending, since its calls all take as long.
  std::deque<Flight> prompt_;
  std::deque<Flight> hanging_;
};

}  // namespace ballast::test
