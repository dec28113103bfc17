// A private nginx on loopback, in plain text and with TLS, that a test can stop, freeze and restart. It
// answers /status/NNN for a few statuses, and anything else with 200 and "hello".
#pragma once

#include <sys/prctl.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <thread>

#include "support/net/socket.hpp"

namespace ballast::test {

class Nginx {
 public:
  Nginx() {
    std::string folder = (std::filesystem::temp_directory_path() / "ballast-nginx-XXXXXX").string();
    if (mkdtemp(folder.data()) == nullptr) throw std::system_error{errno, std::generic_category(), "mkdtemp"};
    folder_ = folder;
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
  ~Nginx() {
    stop();
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  Nginx(const Nginx&) = delete;
  Nginx& operator=(const Nginx&) = delete;

  [[nodiscard]] std::string url(std::string_view target = "/") const { return loopback_url(port_, target); }
  /// The certificate is for "localhost" only, so "127.0.0.1" is a wrong name.
  [[nodiscard]] std::string tls_url(const std::string& host = "localhost") const {
    return "https://" + host + ":" + std::to_string(tls_port_) + "/";
  }
  /// Self-signed, so it is its own authority.
  [[nodiscard]] std::string certificate() const { return (folder_ / "certificate.pem").string(); }

  /// On the same ports each time. Returns once it is listening.
  void start() {
    process_ = spawn("exec nginx -p . -c nginx.conf -e error.log");
    while (!Socket::can_connect(port_) || !Socket::can_connect(tls_port_)) {
      if (waitpid(process_, nullptr, WNOHANG) != 0) {
        process_ = 0;
        throw std::runtime_error{"nginx did not start (on Debian: nginx-light); see " + folder_.string()};
      }
      std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
  }
  void stop() noexcept {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    waitpid(std::exchange(process_, 0), nullptr, 0);
  }
  /// Connections are still accepted, by the kernel, but nothing is read or answered.
  void freeze() const {
    kill(process_, SIGSTOP);
    waitpid(process_, nullptr, WUNTRACED);
  }
  void thaw() const { kill(process_, SIGCONT); }

 private:
  /// The child dies with the thread that made it, should a test crash.
  [[nodiscard]] pid_t spawn(const std::string& command) const {
    const std::string script = "PATH=$PATH:/usr/sbin; " + command;
    const pid_t child = fork();
    if (child < 0) throw std::system_error{errno, std::generic_category(), "fork"};
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (chdir(folder_.c_str()) == 0) execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
    _exit(127);
  }

  void make_certificate() const {
    int status = 0;
    waitpid(spawn("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
                  "-subj /CN=localhost -addext subjectAltName=DNS:localhost "
                  "-keyout key.pem -out certificate.pem 2>error.log"),
            &status, 0);
    if (status != 0) throw std::runtime_error{"openssl made no certificate; see " + folder_.string()};
  }

  void write_settings() const {
    std::ofstream settings{folder_ / "nginx.conf"};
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

  std::filesystem::path folder_;
  std::uint16_t port_ = 0;
  std::uint16_t tls_port_ = 0;
  pid_t process_ = 0;
};

}  // namespace ballast::test
