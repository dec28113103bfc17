#include "ballast/http/propagation.hpp"

#include "http/text.hpp"

namespace ballast::http {

ContextOptions incoming_context(std::string_view timeout, std::string_view retrying) noexcept {
  ContextOptions options{.retrying = trimmed(retrying) == "1"};
  if (const auto left = whole_number(trimmed(timeout))) options.deadline = std::chrono::milliseconds{*left};
  return options;
}

ContextOptions incoming_context(const Headers& headers) noexcept {
  return incoming_context(headers.find(timeout_header).value_or(""),
                          headers.find(retrying_header).value_or(""));
}

}  // namespace ballast::http
