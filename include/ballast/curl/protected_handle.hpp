// Sends requests on an easy handle that you have set up, and keeps its connections between them.
//
//   curl_easy_setopt(easy, CURLOPT_SSLCERT, "client.pem");
//   ballast::curl::ProtectedHandle payments{pipeline, easy};
//   auto receipt = payments.send({.method = "POST", .url = url, .body = order});
//
// libcurl cannot say which request a handle holds, so the URL, method, headers and body always come from the
// `Request`. TLS, proxy, authentication and redirect options stay as you set them.
//
// One thread at a time, like the easy handle itself. That is only borrowed: it must exist during each `send`,
// and between them it is yours to change or to perform.
#pragma once

#include <curl/curl.h>

#include <memory>

#include "ballast/call/policy.hpp"
#include "ballast/curl/options.hpp"
#include "ballast/curl/streams.hpp"
#include "ballast/http/message.hpp"

namespace ballast::curl {

class ProtectedHandle {
 public:
  /// Throws `std::invalid_argument` for a null handle, or naming the option that is wrong.
  ProtectedHandle(const Policy& policy, CURL* easy, const Options& options = {});
  ProtectedHandle(ProtectedHandle&&) noexcept;
  ProtectedHandle& operator=(ProtectedHandle&&) noexcept;
  ~ProtectedHandle();

  /// As `Client::send`. Throws `std::logic_error` if the easy handle is in the middle of another transfer.
  http::Result send(const http::Request& request, const CallOptions& call = {}, const Streams& streams = {});

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace ballast::curl
