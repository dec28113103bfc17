// Ballast on Boost.Asio: the core's policies, without blocking a thread.
//
//   auto quote = co_await ballast::co_call(payments, [&] { return fetch_quote(order); });
//
// Blocking and asynchronous callers can share a policy, from any thread.
#pragma once

#include "ballast/asio/async_call.hpp"
#include "ballast/asio/co_call.hpp"
#include "ballast/asio/sleep.hpp"
#include "ballast/ballast.hpp"
