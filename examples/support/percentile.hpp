// Percentiles of measured values.
#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace support {

/// The smallest sample that is at least as large as `percent` of them, for a `percent` from 1 to 100.
template <class Sample>
Sample percentile(std::vector<Sample> samples, std::size_t percent) {
  if (samples.empty() || percent < 1 || percent > 100) {
    throw std::invalid_argument{"percentile needs at least one sample and a percent from 1 to 100"};
  }
  const auto rank = samples.begin() + static_cast<std::ptrdiff_t>((samples.size() * percent + 99) / 100 - 1);
  std::nth_element(samples.begin(), rank, samples.end());
  return *rank;
}

}  // namespace support
