#include "breaker/count_window.hpp"

#include <algorithm>
#include <bit>

namespace ballast::detail {

CountWindow::CountWindow(int size) : blocks_((size + 63) / 64), size_{static_cast<std::uint64_t>(size)} {}

void CountWindow::add(Sample sample) noexcept {
  Block& block = blocks_[next_ / 64];
  const std::uint64_t bit = std::uint64_t{1} << (next_ % 64);
  const auto overwrite = [bit](std::uint64_t& bits, std::uint64_t& count, bool set) {
    count = count - ((bits & bit) != 0 ? 1 : 0) + (set ? 1 : 0);
    bits = (bits & ~bit) | (set ? bit : 0);
  };
  overwrite(block.failed, counts_.failures, sample.failed);
  overwrite(block.slow, counts_.slow, sample.slow);
  counts_.calls = std::min(counts_.calls + 1, size_);
  next_ = next_ + 1 == size_ ? 0 : next_ + 1;
}

void CountWindow::add_successes(std::uint64_t count) noexcept {
  counts_.calls = std::min(counts_.calls + count, size_);
  // Once no bit is set, every place in the ring is as good as another.
  while (count > 0 && counts_.failures + counts_.slow > 0) {
    const std::uint64_t span = std::min({count, 64 - next_ % 64, size_ - next_});
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - span) << (next_ % 64);
    Block& block = blocks_[next_ / 64];
    counts_.failures -= std::popcount(block.failed & mask);
    block.failed &= ~mask;
    if (counts_.slow > 0) {
      counts_.slow -= std::popcount(block.slow & mask);
      block.slow &= ~mask;
    }
    next_ = next_ + span == size_ ? 0 : next_ + span;
    count -= span;
  }
}

void CountWindow::clear() noexcept {
  add_successes(size_);
  counts_ = {};
}

}  // namespace ballast::detail
