// An HTTP/1.1 client for coroutines, on Boost.Beast, that runs each request through a policy or a pipeline.
//
//   ballast::beast::Client client{payments};
//   ballast::http::Result reply = co_await client.get("https://payments.example/quote");
//
// A client is safe from any thread.
#pragma once

#include "ballast/beast/client.hpp"
#include "ballast/http.hpp"
