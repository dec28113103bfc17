#include "support/comparison.hpp"

namespace bench {

std::vector<Row>& rows() {
  static std::vector<Row> all;
  return all;
}

std::vector<Fact>& facts() {
  static std::vector<Fact> all;
  return all;
}

void add(const Row& row, const std::function<void(benchmark::State&)>& run) {
  rows().push_back(row);
  for (const Target& target : row.targets) {
    auto* added = benchmark::RegisterBenchmark(row.name.c_str(), run)->Threads(target.threads)->UseRealTime();
    if (row.seconds > 0) added->MinTime(row.seconds);
  }
}

}  // namespace bench
