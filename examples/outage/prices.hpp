// The shop's call to its price server, with and without Ballast. Nothing else in the demo protects anything.
#pragma once

#include <ballast/curl.hpp>
#include <chrono>
#include <optional>
#include <string>

#include "support/http_get.hpp"

namespace outage {

using namespace std::chrono_literals;

/// Empty when the page has to go without.
using Price = std::optional<std::string>;

// A timeout alone: every call still holds a thread for all of it.
inline Price plain_price(const std::string& url) {
  const support::Reply reply = support::http_get(url, 1s);
  return reply.code == CURLE_OK && reply.status == 200 ? Price{reply.body} : std::nullopt;
}

inline ballast::Pipeline price_pipeline() {
  return ballast::Pipeline{{
      .name = "prices",
      .breaker = ballast::BreakerOptions{},                       // stop calling a server that is down
      .bulkhead = ballast::BulkheadOptions{.max_concurrent = 6},  // until then, spare the other threads
      .timeout = 1s,
  }};
}

inline Price protected_price(const ballast::curl::Client& prices, const std::string& url) {
  const ballast::http::Result reply = prices.get(url);
  return reply && reply->status == 200 ? Price{reply->body} : std::nullopt;
}

}  // namespace outage
