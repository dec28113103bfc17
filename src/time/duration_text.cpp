#include "time/duration_text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

namespace ballast::detail {

std::string duration_text(Nanos length) {
  struct Unit {
    double nanoseconds;
    std::string_view name;
  };
  constexpr std::array<Unit, 6> units{
      {{1, "ns"}, {1e3, "us"}, {1e6, "ms"}, {1e9, "s"}, {60e9, "m"}, {3600e9, "h"}}};

  const auto nanoseconds = static_cast<double>(length.count());
  Unit unit = units.back();
  for (const Unit& candidate : units) {
    if (std::abs(nanoseconds) < 999.5 * candidate.nanoseconds) {
      unit = candidate;
      break;
    }
  }
  std::array<char, 32> digits{};
  char* const end = std::to_chars(digits.begin(), digits.end(), nanoseconds / unit.nanoseconds,
                                  std::chars_format::general, 3)
                        .ptr;
  return std::string{digits.data(), end}.append(length == Nanos{} ? "s" : unit.name);
}

}  // namespace ballast::detail
