// Whom a client trusts, and how a connection holds its server to that.
#pragma once

#include <memory>
#include <string>

#include <boost/asio/ssl/context.hpp>

#include "ballast/beast/options.hpp"
#include "options/faults.hpp"

namespace ballast::beast {

/// Adds to `faults` what is wrong with `ca_file` and `tls`.
std::shared_ptr<boost::asio::ssl::context> tls_context_for(const Options& options, detail::Faults& faults);

/// Makes the handshake name `host`, and fail unless a trusted certificate is for it.
void expect_host(SSL* session, const std::string& host);

}  // namespace ballast::beast
