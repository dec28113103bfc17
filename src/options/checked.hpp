// Options that have passed their `check`.
#pragma once

#include <string_view>

#include "options/faults.hpp"

namespace ballast::detail {

/// `policy` is the kind, such as "breaker". It stands in for a name that was left out.
template <class Options>
Options checked(std::string_view policy, Options options) {
  Faults faults{policy, options.name};
  check(options, faults);
  faults.raise_if_any();
  if (options.name.empty()) options.name = policy;
  return options;
}

}  // namespace ballast::detail
