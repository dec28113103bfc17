// Pipelines, clients and easy handles for the tests. None heeds a proxy in the environment.
#pragma once

#include <gtest/gtest.h>

#include <ballast/curl.hpp>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "curl/libcurl.hpp"
#include "support/net/scripted_server.hpp"

namespace ballast::test {

using namespace std::chrono_literals;
using curl::set;
using Texts = std::vector<std::string>;

/// Its waits take no real time.
inline Pipeline three_attempts(const ManualClock& clock = {}) {
  return Pipeline{{.retry = RetryOptions{.budget = NoBudget{}}}, clock};
}

/// One counted failure opens its breaker.
inline Pipeline touchy() {
  return Pipeline{{.retry = RetryOptions{}, .breaker = BreakerOptions{.trip = ConsecutiveFailures{1}}},
                  ManualClock{}};
}

inline void go_direct(CURL* easy) {
  set(easy, CURLOPT_PROXY, "");
  set(easy, CURLOPT_NOPROXY, "");
}

inline curl::Client client_of(const Policy& policy = three_attempts(), const curl::Options& options = {}) {
  return curl::Client{policy, options, go_direct};
}

inline curl::Easy direct_easy() {
  curl::Easy easy = curl::make_easy();
  go_direct(easy.get());
  return easy;
}

/// Each request so far as "POST /path body".
inline Texts seen_by(ScriptedServer& server) {
  Texts lines;
  for (const Received& request : server.requests()) {
    lines.push_back(request.method + ' ' + request.target + (request.body.empty() ? "" : ' ' + request.body));
  }
  return lines;
}

/// Replayable, a few hundred bytes at a time.
inline curl::Upload upload_of(const std::string& text) {
  const auto position = std::make_shared<std::size_t>(0);
  return {.read =
              [=](std::span<char> buffer) {
                const std::size_t most = std::min<std::size_t>(buffer.size(), 300);
                const std::size_t count = text.copy(buffer.data(), most, *position);
                *position += count;
                return count;
              },
          .rewind =
              [=] {
                *position = 0;
                return true;
              },
          .size = text.size()};
}

inline curl::Streams into(std::string& output) {
  return {.sink = [&output](std::string_view part) {
    output += part;
    return true;
  }};
}

/// These throw unless the call failed after an attempt.
inline const http::Reply& last_reply(const http::Result& result) { return result.error().cause().value(); }
inline testing::AssertionResult failed_with(const http::Result& result, std::string_view words) {
  const std::string& problem = last_reply(result).problem;
  return testing::AssertionResult{problem.find(words) != std::string::npos} << problem;
}

}  // namespace ballast::test
