#include "footprint.hpp"

#include <atomic>
#include <ballast/ballast.hpp>
#include <latch>
#include <thread>
#include <vector>

#include "support/comparison.hpp"

namespace {

/// Heap and handle, with that many threads alive at once that have each called it.
double default_breaker_bytes(int thread_count) {
  std::atomic<std::int64_t> bytes = sizeof(ballast::CircuitBreaker) - bench::allocations().live_bytes;
  const ballast::CircuitBreaker breaker;
  bytes += bench::allocations().live_bytes;

  std::latch all_called{thread_count};
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (int started = 0; started < thread_count; ++started) {
    threads.emplace_back([&] {
      ballast::CircuitBreaker{}.call([] {}).value();  // what a thread pays once is not this breaker's
      const std::int64_t before = bench::allocations().live_bytes;
      breaker.call([] {}).value();
      bytes += bench::allocations().live_bytes - before;
      all_called.arrive_and_wait();
    });
  }
  for (std::thread& thread : threads) thread.join();
  return static_cast<double>(bytes);
}

}  // namespace

void register_footprints() {
  bench::facts().push_back(
      {"bytes in a default breaker, 1 thread", [] { return default_breaker_bytes(1); }, 1024});
  bench::facts().push_back(
      {"bytes in a default breaker, 64 threads", [] { return default_breaker_bytes(64); }, 12288});
}
