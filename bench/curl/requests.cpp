// Requests on one kept connection over loopback: libcurl alone, and under a retry, a breaker and a timeout.
#include <ballast/curl.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

#include "support/comparison.hpp"
#include "support/net/socket.hpp"

namespace {

using namespace std::chrono_literals;
using ballast::test::Socket;

/// Does next to nothing for a GET, so that it hides little of a client's cost. Serves one connection.
class CannedServer {
 public:
  explicit CannedServer(std::size_t size)
      : reply_{"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: " + std::to_string(size) +
               "\r\n\r\n" + std::string(size, 'x')} {
    listener_.listen();
    thread_ = std::jthread{[this] { serve(listener_.accept()); }};
  }
  ~CannedServer() { listener_.shut_down(); }

  [[nodiscard]] std::string url() const { return ballast::test::loopback_url(listener_.port()); }

 private:
  void serve(const Socket& peer) const {
    for (std::string request; peer.receive(request);) {
      if (!request.ends_with("\r\n\r\n")) continue;
      request.clear();
      peer.send(reply_);
    }
  }

  std::string reply_;
  Socket listener_ = Socket::bound();
  std::jthread thread_;
};

using Easy = std::unique_ptr<CURL, void (*)(CURL*)>;

void go_direct(CURL* easy) { curl_easy_setopt(easy, CURLOPT_PROXY, ""); }

Easy direct_easy() {
  Easy easy{curl_easy_init(), curl_easy_cleanup};
  go_direct(easy.get());
  return easy;
}

ballast::Pipeline pipeline() {
  return ballast::Pipeline{
      {.retry = ballast::RetryOptions{}, .breaker = ballast::BreakerOptions{}, .timeout = 10s}};
}

/// `get` returns the body.
template <class Get>
void time_requests(benchmark::State& state, std::size_t size, Get get) {
  get();  // connects
  bench::count_allocations(state, [&] {
    for ([[maybe_unused]] auto iteration : state) {
      if (get().size() != size) throw std::runtime_error{"a request failed"};
    }
  });
}

/// At its best: set up once, blind to the headers, and told the body's size beforehand.
void bare(benchmark::State& state, const std::string& url, std::size_t size) {
  const Easy easy = direct_easy();
  const curl_write_callback append = [](char* data, std::size_t, std::size_t count, void* to) {
    static_cast<std::string*>(to)->append(data, count);
    return count;
  };
  curl_easy_setopt(easy.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(easy.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy.get(), CURLOPT_TIMEOUT_MS, 10'000L);
  curl_easy_setopt(easy.get(), CURLOPT_WRITEFUNCTION, append);
  time_requests(state, size, [&] {
    std::string body;
    body.reserve(size);
    curl_easy_setopt(easy.get(), CURLOPT_WRITEDATA, &body);
    curl_easy_perform(easy.get());
    return body;
  });
}

void with_client(benchmark::State& state, const std::string& url, std::size_t size) {
  const ballast::curl::Client client{pipeline(), {}, go_direct};
  time_requests(state, size, [&] { return client.get(url).value().body; });
}

void with_handle(benchmark::State& state, const std::string& url, std::size_t size) {
  const Easy easy = direct_easy();
  ballast::curl::ProtectedHandle handle{pipeline(), easy.get()};
  const ballast::http::Request request{.url = url};
  time_requests(state, size, [&] { return handle.send(request).value().body; });
}

void add_rows(const std::string& label, std::size_t size) {
  const auto served = [size](auto run) {
    return [=](benchmark::State& state) {
      const CannedServer server{size};
      run(state, server.url(), size);
    };
  };
  const std::string baseline = "libcurl alone, " + label;
  const bench::Target most_of_the_rate{.ratio = 1 / 0.95};
  bench::add({baseline}, served(bare));
  bench::add({"curl::Client, " + label, baseline, {most_of_the_rate}}, served(with_client));
  bench::add({"curl::ProtectedHandle, " + label, baseline, {most_of_the_rate}}, served(with_handle));
}

}  // namespace

void bench::register_all() {
  add_rows("100 B", 100);
  add_rows("1 MB", 1'000'000);
}
