// Why a transfer brought no whole reply.
#pragma once

#include <curl/curl.h>

#include <string>

#include "ballast/http/exchange.hpp"

namespace ballast::curl {

struct Failure {
  http::Fault fault;
  std::string problem;
};

/// A code never says whether the request left, but some mean another thing once it has.
http::Fault fault_of(CURLcode code, http::Sent sent) noexcept;

}  // namespace ballast::curl
