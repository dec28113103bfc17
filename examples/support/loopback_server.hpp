// An HTTP server on a free loopback port, which serves from construction to destruction. Needs cpp-httplib.
#pragma once

#include <httplib.h>
#include <sys/socket.h>

#include <atomic>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <thread>

namespace support {

class LoopbackServer {
 public:
  /// `handler` answers every GET and POST, on up to `threads` threads at once. Destruction waits for it to
  /// return.
  LoopbackServer(std::size_t threads, const httplib::Server::Handler& handler) {
    server_.new_task_queue = [threads] { return new httplib::ThreadPool{threads}; };
    server_.Get(".*", handler);
    server_.Post(".*", handler);
    server_.set_tcp_nodelay(true);
    server_.set_socket_options([this](int socket) { socket_ = socket; });
    const int port = server_.bind_to_any_port("127.0.0.1");
    // cpp-httplib's backlog is 5, and a connection that overflows it stalls for a second.
    if (port < 0 || listen(socket_, SOMAXCONN) != 0) {
      throw std::runtime_error{"cannot listen on any port of 127.0.0.1"};
    }
    url_ = "http://127.0.0.1:" + std::to_string(port) + "/";

    listener_ = std::jthread{[this] {
      server_.listen_after_bind();
      ended_ = true;
    }};
    // `stop` does nothing to a server that is not running yet.
    while (!server_.is_running() && !ended_) std::this_thread::yield();
  }
  ~LoopbackServer() { server_.stop(); }
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;

  [[nodiscard]] const std::string& url() const noexcept { return url_; }

 private:
  httplib::Server server_;
  int socket_ = -1;
  std::string url_;
  std::atomic<bool> ended_{false};
  std::jthread listener_;
};

}  // namespace support
