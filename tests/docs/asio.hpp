// needs: asio
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <string>

#include "async_shop.hpp"

extern asio::io_context io;
extern asio::ip::tcp::socket connection;
extern const std::string request;
