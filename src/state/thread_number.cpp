#include "state/thread_number.hpp"

#include <array>
#include <atomic>

#include "ballast/state/tally.hpp"

namespace ballast::detail {

constinit thread_local std::uint64_t thread_number = 0;

namespace {

// Acquire and release on these hand a thread's cells to its successor.
constinit std::array<std::atomic<bool>, numbered_threads> numbers_taken{};

constinit thread_local bool has_asked = false;

class NumberLease {
 public:
  NumberLease() noexcept {
    // Two copies of this library in one process may meet in one policy, and must not share numbers.
    const std::uint64_t copy = reinterpret_cast<std::uintptr_t>(&numbers_taken) * numbered_threads;
    for (std::uint64_t index = 0; index < numbered_threads; ++index) {
      std::atomic<bool>& taken = numbers_taken[index];
      if (!taken.load(std::memory_order_relaxed) && !taken.exchange(true, std::memory_order_acquire)) {
        thread_number = copy + index;
        return;
      }
    }
  }
  ~NumberLease() {
    if (thread_number == 0) return;
    numbers_taken[thread_number % numbered_threads].store(false, std::memory_order_release);
    thread_number = 0;
  }
  NumberLease(const NumberLease&) = delete;
  NumberLease& operator=(const NumberLease&) = delete;
};

}  // namespace

bool claim_thread_number() noexcept {
  if (!has_asked) {
    has_asked = true;
    static thread_local const NumberLease lease;
  }
  return thread_number != 0;
}

}  // namespace ballast::detail
