// GCC 12 would free the request's URL twice.
// needs: beast
// expect: Write the braces without the type's name
#include <ballast/beast/client.hpp>
#include <boost/asio/use_awaitable.hpp>

boost::asio::awaitable<ballast::http::Result> fetch(const ballast::beast::Client& client, std::string url) {
#ifdef MISUSE
  co_return co_await client.send(ballast::http::Request{.url = url});
#else
  co_return co_await client.send({.url = url});
#endif
}
