#include "ballast/time/clock.hpp"

#include <ctime>

namespace ballast::detail {

TimePoint coarse_now() noexcept {
#ifdef __linux__
  // steady_clock is CLOCK_MONOTONIC here, and this is its value at the kernel's last tick.
  timespec time;  // NOLINT(*-member-init)
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return TimePoint{std::chrono::seconds{time.tv_sec} + Nanos{time.tv_nsec}};
#else
  return std::chrono::steady_clock::now();
#endif
}

}  // namespace ballast::detail
