#include "retry/random.hpp"

#include <chrono>
#include <random>

namespace ballast::detail {
namespace {

std::uint64_t unpredictable_seed() {
  static Random seeds{std::random_device{}()};
  return static_cast<std::uint64_t>(seeds.draw() * 0x1p64);
}

}  // namespace

Random::Random(std::optional<std::uint64_t> seed)
    : state_{seed ? *seed : unpredictable_seed()}, repeatable_{seed.has_value()} {}

// SplitMix64, whose state is a counter and so needs no lock.
double Random::draw() noexcept {
  constexpr std::uint64_t step = 0x9e3779b97f4a7c15;
  std::uint64_t bits = state_.fetch_add(step, std::memory_order_relaxed) + step;
  // The time keeps apart processes that were forked from one parent.
  if (!repeatable_) bits ^= std::chrono::steady_clock::now().time_since_epoch().count();
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

}  // namespace ballast::detail
