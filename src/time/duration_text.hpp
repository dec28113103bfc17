// Lengths of time for people to read.
#pragma once

#include <string>

#include "ballast/time/duration.hpp"

namespace ballast::detail {

/// To three digits, in the unit that suits: "4.2s", "250ms".
std::string duration_text(Nanos length);

}  // namespace ballast::detail
