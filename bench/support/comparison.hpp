// Benchmarks that are reported as a ratio to a baseline timed in the same run.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/allocations.hpp"

namespace bench {

struct Target {
  int threads = 1;
  std::optional<double> ratio{};  ///< the most that it may take, as a multiple of its baseline's time
};

struct Row {
  std::string name{};
  std::string baseline{};  ///< another row's name; empty for a baseline itself
  std::vector<Target> targets{{}};
  double seconds = 0;  ///< for each run, if a tenth is too short to be fair
};

/// A figure that is not a time, printed under the table.
struct Fact {
  std::string name{};
  std::function<double()> measure{};
  std::optional<double> limit{};
};

std::vector<Row>& rows();
std::vector<Fact>& facts();

/// Each program defines this, and registers its rows and facts in it.
void register_all();

/// `run` holds the timing loop, and runs on each thread.
void add(const Row& row, const std::function<void(benchmark::State&)>& run);

/// Runs `loop` and reports this thread's allocations per iteration.
template <class Loop>
void count_allocations(benchmark::State& state, Loop loop) {
  const std::int64_t before = allocations().count;
  loop();
  state.counters["allocations"] = {static_cast<double>(allocations().count - before),
                                   benchmark::Counter::kAvgIterations};
}

/// Times `step(subject, i)`, with one subject from `make()` that the threads share.
template <class Make, class Step>
void add(const Row& row, Make make, Step step) {
  using Subject = decltype(make());
  const std::shared_ptr<Subject> shared{new Subject{make()}};
  add(row, [shared, step](benchmark::State& state) {
    Subject& subject = *shared;
    std::uint32_t index = 1000 * state.thread_index();
    step(subject, index);  // a thread's first call makes its counters
    count_allocations(state, [&] {
      for ([[maybe_unused]] auto iteration : state) step(subject, ++index);
    });
  });
}

}  // namespace bench
