// Counts what this thread asks of the heap.
#pragma once

#include <cstdint>

namespace bench {

struct Allocations {
  std::int64_t count = 0;
  std::int64_t live_bytes = 0;  ///< as the allocator rounds them, less what this thread has freed
};

Allocations allocations() noexcept;

}  // namespace bench
