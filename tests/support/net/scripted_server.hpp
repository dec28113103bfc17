// An HTTP/1.1 server on loopback that records each whole request, and then does to the connection whatever
// its script says: answer, drop it, hang, or send any bytes at all.
//
//   ScriptedServer server{in_turn({drop(), reply(200, "ok")})};
#pragma once

#include <algorithm>
#include <ballast/http/headers.hpp>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "support/net/socket.hpp"

namespace ballast::test {

struct Received {
  std::string method;
  std::string target;
  http::Headers headers;
  std::string body;
  std::size_t number = 0;      ///< among the server's requests, from 0
  std::size_t connection = 0;  ///< likewise
};

/// Runs on the connection's thread. Returns whether to read another request from it.
using ServerScript = std::function<bool(const Received&, const Socket&)>;

inline ServerScript raw(std::string bytes, bool keep_open = false) {
  return [=, bytes = std::move(bytes)](const Received& /*request*/, const Socket& peer) {
    return peer.send(bytes) && keep_open;
  };
}

/// Each line of `headers` ends in "\r\n".
inline ServerScript reply(int status, const std::string& body = "", const std::string& headers = "") {
  return raw("HTTP/1.1 " + std::to_string(status) + " Scripted\r\n" + headers +
                 "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body,
             true);
}

inline ServerScript drop() { return raw(""); }

/// Says nothing until the client leaves.
inline ServerScript hang() {
  return [](const Received& /*request*/, const Socket& peer) {
    for (std::string unread; peer.receive(unread);) unread.clear();
    return false;
  };
}

/// One script for each request; the last serves the rest.
inline ServerScript in_turn(std::vector<ServerScript> scripts) {
  return [scripts = std::move(scripts)](const Received& request, const Socket& peer) {
    return scripts[std::min(request.number, scripts.size() - 1)](request, peer);
  };
}

class ScriptedServer {
 public:
  explicit ScriptedServer(ServerScript script, Socket listener = Socket::bound())
      : script_{std::move(script)}, listener_{std::move(listener)} {
    listener_.listen();
    acceptor_ = std::thread{[this] { accept_all(); }};
  }
  ~ScriptedServer() {
    stop_listening();
    acceptor_.join();
    close_connections();
    for (Connection& connection : connections_) connection.thread.join();
  }
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;

  [[nodiscard]] std::string url(std::string_view target = "/") const { return loopback_url(port_, target); }

  /// New connections are refused from here on. A script may call it.
  void stop_listening() const { listener_.shut_down(); }
  void close_connections() {
    const std::lock_guard lock{mutex_};
    for (const Connection& connection : connections_) connection.socket.shut_down();
  }

  [[nodiscard]] std::vector<Received> requests() {
    const std::lock_guard lock{mutex_};
    return requests_;
  }
  [[nodiscard]] std::size_t connections() {
    const std::lock_guard lock{mutex_};
    return connections_.size();
  }
  void wait_for_requests(std::size_t count) {
    std::unique_lock lock{mutex_};
    arrived_.wait(lock, [&] { return requests_.size() >= count; });
  }

 private:
  struct Connection {
    Socket socket;
    std::thread thread{};
  };

  /// Takes lines and counted bytes from a socket, and throws `Ended` if they never come.
  class Reader {
   public:
    struct Ended {};

    explicit Reader(const Socket& socket) : socket_{socket} {}

    std::string bytes(std::size_t count) {
      while (unread_.size() < count) more();
      std::string taken = unread_.substr(0, count);
      unread_.erase(0, count);
      return taken;
    }
    std::string line() {
      while (unread_.find("\r\n") == std::string::npos) more();
      std::string text = bytes(unread_.find("\r\n"));
      bytes(2);
      return text;
    }

   private:
    void more() {
      if (!socket_.receive(unread_)) throw Ended{};
    }

    const Socket& socket_;
    std::string unread_;
  };

  static Received read_request(Reader& reader, const Socket& socket) {
    Received request;
    const std::string first = reader.line();
    request.method = first.substr(0, first.find(' '));
    request.target = first.substr(first.find(' ') + 1, first.rfind(' ') - first.find(' ') - 1);
    for (std::string line = reader.line(); !line.empty(); line = reader.line()) {
      request.headers.add(line.substr(0, line.find(':')), line.substr(line.find(':') + 1));
    }
    if (request.headers.find("Expect")) socket.send("HTTP/1.1 100 Continue\r\n\r\n");
    if (const auto length = request.headers.find("Content-Length")) {
      request.body = reader.bytes(std::stoul(std::string{*length}));
    }
    for (bool more = request.headers.find("Transfer-Encoding").has_value(); more; reader.line()) {
      const std::size_t size = std::stoul(reader.line(), nullptr, 16);
      request.body += reader.bytes(size);
      more = size > 0;
    }
    return request;
  }

  void accept_all() {
    while (Socket peer = listener_.accept()) {
      const std::lock_guard lock{mutex_};
      Connection& connection = connections_.emplace_back(Connection{std::move(peer)});
      connection.thread =
          std::thread{&ScriptedServer::serve, this, std::cref(connection.socket), connections_.size() - 1};
    }
  }

  void serve(const Socket& socket, std::size_t connection) {
    Reader reader{socket};
    try {
      for (bool open = true; open;) {
        Received request = read_request(reader, socket);
        request.connection = connection;
        record(request);
        open = script_(request, socket);
      }
    } catch (const Reader::Ended&) {
      // The client has left.
    }
    socket.shut_down();
  }

  void record(Received& request) {
    const std::lock_guard lock{mutex_};
    request.number = requests_.size();
    requests_.push_back(request);
    arrived_.notify_all();
  }

  ServerScript script_;
  Socket listener_;
  std::uint16_t port_ = listener_.port();
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Received> requests_;
  std::list<Connection> connections_;
  std::thread acceptor_;
};

}  // namespace ballast::test
