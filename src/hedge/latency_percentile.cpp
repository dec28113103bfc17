#include "hedge/latency_percentile.hpp"

#include <algorithm>

namespace ballast::detail {

void LatencyPercentile::record(Nanos latency) noexcept {
  const std::uint64_t count = recorded_.fetch_add(1, std::memory_order_relaxed) + 1;
  // A nanosecond more, so that a call which takes exactly the percentile is not hedged.
  samples_[count % kept].store(latency + Nanos{1}, std::memory_order_relaxed);
  if (count % (count < 100 ? 20 : 100) == 0) measure();
}

void LatencyPercentile::measure() noexcept {
  std::array<Nanos, kept> sorted{};
  std::size_t count = 0;
  for (const std::atomic<Nanos>& sample : samples_) {
    if (const Nanos latency = sample.load(std::memory_order_relaxed); latency != Nanos{})
      sorted[count++] = latency;
  }
  const auto rank = static_cast<std::size_t>(share_ * static_cast<double>(count));
  std::nth_element(sorted.begin(), sorted.begin() + rank, sorted.begin() + count);
  value_.store(sorted[rank], std::memory_order_relaxed);
}

}  // namespace ballast::detail
