#include "ballast/beast/client.hpp"

#include "ballast/asio/co_call.hpp"
#include "beast/transport.hpp"

namespace ballast::beast {

Client::Client(const Policy& policy, const Options& options)
    : policy_{policy}, transport_{std::make_shared<Transport>(policy, options)} {}

net::awaitable<http::Result> Client::start(http::Request request, CallOptions call) const {
  http::Exchange exchange{request.method, request.headers, transport_->http_options(), std::move(call)};
  const CallOptions options = exchange.call_options();
  // The work is then move-only, so the body is never copied.
  auto owned = std::make_unique<const http::Request>(std::move(request));
  return co_call(policy_, options,
                 [transport = transport_, owned = std::move(owned), exchange = std::move(exchange)](
                     Context& context) { return transport->attempt(*owned, exchange, context); });
}

}  // namespace ballast::beast
