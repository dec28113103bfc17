// Runs one function on many threads that start at the same moment.
#pragma once

#include <cstddef>
#include <latch>
#include <thread>
#include <vector>

namespace ballast::test {

/// Passes each thread its index, and returns when all have exited.
template <class Work>
void together(std::size_t count, Work work) {
  std::latch start{static_cast<std::ptrdiff_t>(count)};
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    threads.emplace_back([&, index] {
      start.arrive_and_wait();
      work(index);
    });
  }
}

}  // namespace ballast::test
