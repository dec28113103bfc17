// Carries a deadline, and the fact that a layer above retries, from one service to the next.
//
//   ballast::Context request{ballast::http::incoming_context(
//       [&](std::string_view name) { return incoming.get_header_value(std::string{name}); })};
//   auto stock = inventory.get(url, {.parent = &request});
//
// Safe from any thread. A sender can only shorten its own request's time and reduce its retries.
#pragma once

#include <concepts>
#include <string_view>

#include "ballast/call/context.hpp"
#include "ballast/http/headers.hpp"

namespace ballast::http {

/// The attempt's time left, in whole milliseconds.
inline constexpr std::string_view timeout_header = "Ballast-Timeout-Ms";
/// `1` if the sender, or a service before it, retries.
inline constexpr std::string_view retrying_header = "Ballast-Retrying";

/// From the two headers' values. One that is empty or malformed has no effect.
ContextOptions incoming_context(std::string_view timeout, std::string_view retrying) noexcept;

ContextOptions incoming_context(const Headers& headers) noexcept;

/// For any server: `header` gives a header's value by name, or an empty text.
template <std::invocable<std::string_view> Lookup>
ContextOptions incoming_context(const Lookup& header) {
  const auto& timeout = header(timeout_header);
  const auto& retrying = header(retrying_header);
  return incoming_context({timeout.data(), timeout.size()}, {retrying.data(), retrying.size()});
}

}  // namespace ballast::http
