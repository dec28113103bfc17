// Waits on a Ballast clock without blocking a thread, so that fake work in tests can take manual time.
//
//   co_await ballast::co_sleep(clock, 200ms);
//
// Like a timer, it throws `operation_aborted` if it is cancelled. It owns a copy of the clock,
// which any thread may advance. To see a time limit interrupt it, use `ManualClock::Sleep::holds`.
#pragma once

#include <utility>

#include <boost/asio/awaitable.hpp>

#include "ballast/time/clock.hpp"

namespace ballast {

[[nodiscard]] boost::asio::awaitable<void> co_sleep(Clock clock, Duration length);

}  // namespace ballast
