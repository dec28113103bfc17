#include "support/allocations.hpp"

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace {

constinit thread_local bench::Allocations counted;

void* count_in(void* block) {
  if (block == nullptr) throw std::bad_alloc{};
  ++counted.count;
  counted.live_bytes += static_cast<std::int64_t>(malloc_usable_size(block));
  return block;
}

void count_out(void* block) noexcept {
  counted.live_bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
  std::free(block);
}

}  // namespace

bench::Allocations bench::allocations() noexcept { return counted; }

// The library's array and nothrow forms call these.
void* operator new(std::size_t size) { return count_in(std::malloc(size == 0 ? 1 : size)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto step = static_cast<std::size_t>(alignment);
  return count_in(std::aligned_alloc(step, (size + step - 1) / step * step));
}
void operator delete(void* block) noexcept { count_out(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { count_out(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { count_out(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  count_out(block);
}
