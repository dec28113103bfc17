// The shop's asynchronous side.
#pragma once

#include <ballast/asio.hpp>
#include <boost/asio/io_context.hpp>

#include "shop.hpp"

namespace asio = boost::asio;

using SampleCoroutine = asio::awaitable<void>;

asio::awaitable<Quote> async_quote(const Order& order);
