// Wraps glibc's allocator rather than `operator new`, which Asio bypasses for coroutine frames.
#include "support/allocations.hpp"

#include <malloc.h>

#include <cstdlib>

// NOLINTBEGIN(*-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);
}

namespace {

constinit thread_local bench::Allocations counted;

void* count_in(void* block) noexcept {
  ++counted.count;
  counted.live_bytes += static_cast<std::int64_t>(malloc_usable_size(block));
  return block;
}

void* count_out(void* block) noexcept {
  counted.live_bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
  return block;
}

}  // namespace

bench::Allocations bench::allocations() noexcept { return counted; }

extern "C" {
void* malloc(std::size_t size) noexcept { return count_in(__libc_malloc(size)); }
void* calloc(std::size_t count, std::size_t size) noexcept { return count_in(__libc_calloc(count, size)); }
void* realloc(void* block, std::size_t size) noexcept {
  return count_in(__libc_realloc(count_out(block), size));
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return count_in(__libc_memalign(alignment, size));
}
void free(void* block) noexcept { __libc_free(count_out(block)); }
}
// NOLINTEND(*-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
