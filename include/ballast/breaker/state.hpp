// A circuit breaker's states, and why it moves between them.
//
//   if (breaker.state() == ballast::State::open) log(to_string(breaker.state()));
//
// Plain values. The text from `to_string` is the enumerator's name and lives for ever.
#pragma once

#include <cstdint>
#include <string_view>

namespace ballast {

enum class State : std::uint8_t {
  closed,        ///< calls pass and are judged
  open,          ///< calls are refused until the open time has passed
  half_open,     ///< a few probes pass and decide
  disabled,      ///< calls pass and the window stays empty
  forced_open,   ///< calls are refused until an operator says otherwise
  metrics_only,  ///< calls pass and fill the window, but never trip it
};

enum class TransitionReason : std::uint8_t {
  consecutive_failures,
  failure_rate,
  slow_call_rate,
  open_time_passed,
  probes_failed,
  probes_succeeded,
  manual,
};

struct Transition {
  State from = State::closed;
  State to = State::closed;
  TransitionReason reason = TransitionReason::manual;

  friend bool operator==(const Transition&, const Transition&) = default;
};

std::string_view to_string(State state) noexcept;
std::string_view to_string(TransitionReason reason) noexcept;

}  // namespace ballast
