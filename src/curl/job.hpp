// One logical call: what its attempts have in common.
#pragma once

#include <string>
#include <string_view>

#include "ballast/curl/options.hpp"
#include "ballast/curl/streams.hpp"
#include "ballast/http/exchange.hpp"
#include "curl/body_source.hpp"

namespace ballast::curl {

/// An `http::Request` that borrows its parts.
struct RequestView {
  std::string_view method;
  const std::string& url;
  const http::Headers& headers;
  std::string_view body;
};

struct Job {
  /// Throws `std::invalid_argument` for a request that cannot be sent.
  Job(const RequestView& given, const Streams& given_streams, const Options& options,
      const CallOptions& call);

  RequestView request;
  const Streams& streams;
  std::size_t max_reply_bytes;
  BodySource body;
  http::Exchange exchange;
};

/// Throws `std::invalid_argument`, naming the option that is wrong.
Options checked(const Options& options);

}  // namespace ballast::curl
