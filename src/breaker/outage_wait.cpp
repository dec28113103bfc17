#include "outage_wait.hpp"

#include <algorithm>
#include <cmath>

namespace ballast::detail {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds shortest_wait{0.1};
constexpr Seconds longest_wait{10};
constexpr Seconds long_outage{30};
constexpr Seconds shortest_wait_in_long_outage{2};
constexpr double jitter = 0.25;
constexpr double calls_to_trip = 5;
constexpr double growth = 2;
constexpr Seconds free_growth{1};
constexpr double relapse = 0;
constexpr double balance = 2;

Seconds mean_gap(Seconds span, std::uint64_t calls) noexcept {
  return calls == 0 ? Seconds{}
                    : std::max(span, Seconds{}) / static_cast<double>(calls);
}

} // namespace

std::chrono::nanoseconds
OutageWait::on_open(TimePoint now, bool reopened, std::uint64_t arrivals,
                    std::uint64_t recent_calls,
                    std::chrono::nanoseconds recent_span,
                    double random) noexcept {
  const Seconds time = now.time_since_epoch();
  const bool same_outage = reopened || time - closed_at_ < relapse * wait_;
  const Seconds gap =
      same_outage ? mean_gap(time - opened_at_, arrivals - arrivals_at_open_)
                  : mean_gap(recent_span, recent_calls);
  if (!same_outage)
    down_since_ = time - calls_to_trip * gap;
  const Seconds down = std::max(time - down_since_, Seconds{});

  Seconds wait{std::sqrt(balance * down.count() * gap.count())};
  if (same_outage)
    wait = std::min(wait, std::max(growth * wait_, free_growth));
  wait_ = std::clamp(wait,
                     down + wait >= long_outage ? shortest_wait_in_long_outage
                                                : shortest_wait,
                     longest_wait);
  opened_at_ = time;
  arrivals_at_open_ = arrivals;
  return std::chrono::ceil<std::chrono::nanoseconds>(wait_ *
                                                     (1 + jitter * random));
}

void OutageWait::on_close(TimePoint now) noexcept {
  closed_at_ = now.time_since_epoch();
}

} // namespace ballast::detail
