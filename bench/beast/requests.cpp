// Requests on one kept-alive loopback connection: Beast alone, and the client with a pipeline.
#include <ballast/beast.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <cstdlib>
#include <thread>

#include "support/comparison.hpp"

namespace {

namespace net = boost::asio;
namespace wire = boost::beast::http;
using net::ip::tcp;
using namespace std::chrono_literals;

/// Answers each read from its one connection with the same reply, so that it hides little of a client's cost.
class OneReplyServer {
 public:
  explicit OneReplyServer(std::size_t body_bytes)
      : reply_{"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: " +
               std::to_string(body_bytes) + "\r\n\r\n" + std::string(body_bytes, 'x')} {}

  [[nodiscard]] tcp::endpoint endpoint() const { return endpoint_; }

 private:
  void serve() {
    tcp::socket peer = acceptor_.accept();
    peer.set_option(tcp::no_delay{true});
    std::array<char, 4096> request{};
    boost::system::error_code ended;
    while (peer.read_some(net::buffer(request), ended) > 0) net::write(peer, net::buffer(reply_), ended);
  }

  std::string reply_;
  net::io_context io_;
  tcp::acceptor acceptor_{io_, {net::ip::address_v4::loopback(), 0}};
  tcp::endpoint endpoint_ = acceptor_.local_endpoint();
  std::jthread thread_{[this] { serve(); }};
};

net::awaitable<void> with_beast_alone(benchmark::State& state, tcp::endpoint server, std::size_t body_bytes) {
  tcp::socket socket{co_await net::this_coro::executor};
  socket.connect(server);
  socket.set_option(tcp::no_delay{true});
  boost::beast::flat_buffer buffer;
  buffer.reserve(std::size_t{64} << 10);  // or Beast reads 512 bytes at a time
  for ([[maybe_unused]] auto iteration : state) {
    wire::request<wire::empty_body> request{wire::verb::get, "/item", 11};
    request.set(wire::field::host, "127.0.0.1");
    co_await wire::async_write(socket, request, net::use_awaitable);
    wire::response<wire::string_body> reply;
    co_await wire::async_read(socket, buffer, reply, net::use_awaitable);
    if (reply.body().size() != body_bytes) std::abort();
  }
}

net::awaitable<void> with_client(std::optional<ballast::Duration> timeout, benchmark::State& state,
                                 tcp::endpoint server, std::size_t body_bytes) {
  const ballast::Pipeline pipeline{
      {.retry = ballast::RetryOptions{}, .breaker = ballast::BreakerOptions{}, .timeout = timeout}};
  const ballast::beast::Client client{pipeline};
  const std::string url = "http://127.0.0.1:" + std::to_string(server.port()) + "/item";
  const ballast::http::Result connected = co_await client.get(url);
  if (!connected) std::abort();
  for ([[maybe_unused]] auto iteration : state) {
    const ballast::http::Result reply = co_await client.get(url);
    if (reply->body.size() != body_bytes) std::abort();
  }
}

using Requests = std::function<net::awaitable<void>(benchmark::State&, tcp::endpoint, std::size_t)>;

void add_row(const bench::Row& row, std::size_t body_bytes, const Requests& requests) {
  bench::add(row, [=](benchmark::State& state) {
    const OneReplyServer server{body_bytes};
    net::io_context io{1};
    net::co_spawn(io, requests(state, server.endpoint(), body_bytes), [](const std::exception_ptr& thrown) {
      if (thrown) std::rethrow_exception(thrown);
    });
    bench::count_allocations(state, [&] { io.run(); });
  });
}

void add_rows(const std::string& size, std::size_t body_bytes) {
  const auto client_with = [](std::optional<ballast::Duration> timeout) -> Requests {
    return std::bind_front(&with_client, timeout);
  };
  const std::string bare = "Beast alone, " + size;
  const std::vector<bench::Target> most_of_its_rate{{.ratio = 1 / 0.95}};
  add_row({bare}, body_bytes, with_beast_alone);
  add_row({"client with retry and breaker, " + size, bare, most_of_its_rate}, body_bytes, client_with({}));
  add_row({"client with retry, breaker and timeout, " + size, bare, most_of_its_rate}, body_bytes,
          client_with(5s));
}

}  // namespace

void bench::register_all() {
  add_rows("100 B", 100);
  add_rows("1 MB", 1'000'000);
}
