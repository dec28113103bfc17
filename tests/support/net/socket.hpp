// A blocking TCP socket on loopback, for servers that have to misbehave below HTTP.
#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace ballast::test {

class Socket {
 public:
  explicit Socket(int descriptor) noexcept : descriptor_{descriptor} {}
  Socket(Socket&& other) noexcept : descriptor_{std::exchange(other.descriptor_, -1)} {}
  Socket& operator=(Socket&&) = delete;
  ~Socket() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  /// Holds a free port, on which connections are refused until `listen`.
  static Socket bound() {
    Socket socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    sockaddr_in address = loopback(0);
    if (bind(socket.descriptor_, generic(address), sizeof address) != 0) {
      throw std::system_error{errno, std::generic_category(), "bind"};
    }
    return socket;
  }
  static bool can_connect(std::uint16_t port) {
    const Socket socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    sockaddr_in address = loopback(port);
    return connect(socket.descriptor_, generic(address), sizeof address) == 0;
  }

  explicit operator bool() const noexcept { return descriptor_ >= 0; }

  [[nodiscard]] int descriptor() const noexcept { return descriptor_; }
  [[nodiscard]] std::uint16_t port() const {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    getsockname(descriptor_, generic(address), &size);
    return ntohs(address.sin_port);
  }

  void listen() const { ::listen(descriptor_, SOMAXCONN); }
  /// False once shut down.
  [[nodiscard]] Socket accept() const {
    Socket peer{accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC)};
    const int enabled = 1;
    setsockopt(peer.descriptor_, IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
    return peer;
  }

  /// Appends what arrives next. False at the end of the stream.
  bool receive(std::string& into) const {
    std::array<char, 16384> chunk;  // NOLINT(*-member-init)
    const ssize_t size = recv(descriptor_, chunk.data(), chunk.size(), 0);
    if (size > 0) into.append(chunk.data(), size);
    return size > 0;
  }
  /// False if the peer has gone.
  bool send(std::string_view bytes) const {  // NOLINT(modernize-use-nodiscard)
    while (!bytes.empty()) {
      const ssize_t size = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (size < 0) return false;
      bytes.remove_prefix(size);
    }
    return true;
  }
  /// Also wakes a thread that is blocked on it.
  void shut_down() const { shutdown(descriptor_, SHUT_RDWR); }

 private:
  static sockaddr_in loopback(std::uint16_t port) {
    return {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
  }
  static sockaddr* generic(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

  int descriptor_;
};

inline std::string loopback_url(std::uint16_t port, std::string_view target = "/") {
  return ("http://127.0.0.1:" + std::to_string(port)).append(target);
}

}  // namespace ballast::test
