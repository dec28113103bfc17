// A private nginx on loopback, in plain text and with TLS, that a test can stop, freeze and restart. It
// answers /status/NNN for a few statuses, and anything else with 200 and "hello".
#pragma once

#include <chrono>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <thread>

#include "support/net/process.hpp"
#include "support/net/socket.hpp"

namespace ballast::test {

class Nginx {
 public:
  Nginx() {
    {
      const Socket plain = Socket::bound();
      const Socket secure = Socket::bound();
      port_ = plain.port();
      tls_port_ = secure.port();
    }
    make_certificate();
    write_settings();
    start();
  }

  [[nodiscard]] std::string url(std::string_view target = "/") const { return loopback_url(port_, target); }
  /// The certificate is for "localhost" only, so "127.0.0.1" is a wrong name.
  [[nodiscard]] std::string tls_url(const std::string& host = "localhost") const {
    return "https://" + host + ":" + std::to_string(tls_port_) + "/";
  }
  /// Self-signed, so it is its own authority.
  [[nodiscard]] std::string certificate() const { return folder_.file("certificate.pem"); }

  /// On the same ports each time. Returns once it is listening.
  void start() {
    Process& process =
        process_.emplace(folder_, "PATH=$PATH:/usr/sbin; exec nginx -p . -c nginx.conf -e error.log");
    while (!Socket::can_connect(port_) || !Socket::can_connect(tls_port_)) {
      if (!process.running()) fail("nginx did not start (on Debian: nginx-light)");
      std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
  }
  void stop() noexcept { process_.reset(); }
  /// Connections are still accepted, by the kernel, but nothing is read or answered.
  void freeze() const { process_.value().freeze(); }
  void thaw() const { process_.value().thaw(); }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    (void)Process{folder_, "cat error.log >&2"}.succeeded();
    throw std::runtime_error{problem};
  }

  void make_certificate() const {
    Process openssl{folder_,
                    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
                    "-subj /CN=localhost -addext subjectAltName=DNS:localhost "
                    "-keyout key.pem -out certificate.pem 2>error.log"};
    if (!openssl.succeeded()) fail("openssl made no certificate");
  }

  void write_settings() const {
    std::ofstream settings{folder_.file("nginx.conf")};
    settings << "daemon off; master_process off; pid nginx.pid; events {}\nhttp {\n  access_log off;\n";
    for (const char* kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"}) {
      settings << "  " << kind << "_temp_path " << kind << ";\n";
    }
    settings << "  server {\n    listen 127.0.0.1:" << port_ << ";\n    listen 127.0.0.1:" << tls_port_
             << " ssl http2;\n"
             << "    ssl_certificate certificate.pem; ssl_certificate_key key.pem;\n"
             << "    location / { return 200 hello; }\n";
    for (const int status : {404, 429, 500, 503}) {
      settings << "    location /status/" << status << " { return " << status << "; }\n";
    }
    settings << "  }\n}\n";
  }

  ScratchFolder folder_;
  std::uint16_t port_ = 0;
  std::uint16_t tls_port_ = 0;
  std::optional<Process> process_;
};

}  // namespace ballast::test
