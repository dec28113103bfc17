#include "breaker/outage_wait.hpp"

#include <algorithm>
#include <cmath>

namespace ballast::detail {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds shortest_wait{0.1};
constexpr Seconds longest_wait{10};
constexpr Seconds long_outage{30};
constexpr Seconds shortest_wait_in_long_outage{2};

// Jitter only lengthens a wait, so the floors above hold.
constexpr double jitter = 0.25;

// An outage is about this many calls old when the breaker trips.
constexpr double calls_to_trip = 5;

// A breaker that trips again within this many calls of closing was closed by a lucky probe.
constexpr std::uint64_t calls_to_relapse = 20;

// Zero when unknown, which gives the shortest wait.
Seconds mean_gap(Seconds span, std::uint64_t calls) noexcept {
  return calls == 0 ? Seconds{} : std::max(span, Seconds{}) / static_cast<double>(calls);
}

}  // namespace

std::chrono::nanoseconds OutageWait::on_open(TimePoint now, bool reopened, std::uint64_t arrivals,
                                             std::uint64_t recent_calls, std::chrono::nanoseconds recent_span,
                                             double random) noexcept {
  const Seconds time = now.time_since_epoch();
  const bool opened_before = wait_ > Seconds{};
  const bool relapsed = time - closed_at_ < wait_ && recent_calls <= calls_to_relapse;
  const bool same_outage = opened_before && (reopened || relapsed);

  const Seconds gap = same_outage ? mean_gap(time - opened_at_, arrivals - arrivals_at_open_)
                                  : mean_gap(recent_span, recent_calls);
  if (!same_outage) down_since_ = time - calls_to_trip * gap;
  const Seconds down = std::max(time - down_since_, Seconds{});

  Seconds wait{std::sqrt(2 * down.count() * gap.count())};
  // An idle spell looks like a long outage with little traffic, but the traffic may be back.
  if (same_outage) wait = std::min(wait, 2 * wait_);
  const Seconds floor = down + wait >= long_outage ? shortest_wait_in_long_outage : shortest_wait;

  wait_ = std::clamp(wait, floor, longest_wait);
  opened_at_ = time;
  arrivals_at_open_ = arrivals;
  return std::chrono::ceil<std::chrono::nanoseconds>(wait_ * (1 + jitter * random));
}

void OutageWait::on_close(TimePoint now) noexcept { closed_at_ = now.time_since_epoch(); }

}  // namespace ballast::detail
