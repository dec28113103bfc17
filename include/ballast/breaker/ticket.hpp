// Internal: what a permit remembers of its admission.
#pragma once

#include <cstdint>

#include "ballast/time/duration.hpp"

namespace ballast::detail {

/// An admission or a refusal, in one word so that it stays in a register.
class Ticket {
 public:
  static constexpr std::uint32_t probe_numbers = 1U << 23;

  constexpr Ticket() noexcept = default;
  constexpr explicit Ticket(std::uint64_t bits) noexcept : bits_{bits} {}

  /// `probe` is 0 unless it holds a probe slot.
  static constexpr Ticket admission(std::uint64_t generation, std::uint64_t probe = 0) noexcept {
    return Ticket{(generation * probe_numbers + probe) << 1};
  }
  /// `advice` is when to try again, or the maximum.
  static constexpr Ticket refusal(Nanos advice) noexcept {
    return Ticket{static_cast<std::uint64_t>(advice.count()) << 1 | 1};
  }

  [[nodiscard]] constexpr std::uint64_t bits() const noexcept { return bits_; }
  [[nodiscard]] constexpr bool refused() const noexcept { return (bits_ & 1) != 0; }
  [[nodiscard]] constexpr std::uint64_t probe() const noexcept { return (bits_ >> 1) % probe_numbers; }
  /// The same admission without its probe slot: what every ticket of its generation has in common.
  [[nodiscard]] constexpr std::uint64_t generation_bits() const noexcept { return bits_ - (probe() << 1); }
  [[nodiscard]] constexpr Nanos advice() const noexcept {
    return refused() ? Nanos{static_cast<std::int64_t>(bits_ >> 1)} : Nanos::max();
  }

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace ballast::detail
