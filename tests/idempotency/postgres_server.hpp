// A private PostgreSQL on a Unix socket in a scratch folder, which a test can crash and restart.
#pragma once

#include <libpq-fe.h>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <thread>

#include "support/net/process.hpp"

namespace ballast::test {

class PostgresServer {
 public:
  PostgresServer() {
    const std::string own = geteuid() == 0 ? "chown postgres . && " : "";
    if (!Process{folder_, own + command("initdb -D data -A trust -U ballast --no-sync --locale=C")}
             .succeeded())
      fail();
    start();
  }
  ~PostgresServer() { crash(); }
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;

  [[nodiscard]] std::string connection() const {
    return "host=" + folder_.path() + " port=5432 user=ballast dbname=postgres";
  }

  /// Returns once it takes connections.
  void start() {
    Process& server = server_.emplace(
        folder_, command("postgres -D data -p 5432 -c listen_addresses= -k " + folder_.path()));
    while (PQping(connection().c_str()) != PQPING_OK) {
      if (!server.running()) fail();
      std::this_thread::sleep_for(std::chrono::milliseconds{5});
    }
  }
  /// With no checkpoint, so the next start has to recover.
  void crash() noexcept {
    if (server_) server_->end(SIGQUIT);
  }

 private:
  /// PostgreSQL refuses to run as root.
  static std::string command(const std::string& program) {
    const std::string user =
        geteuid() == 0 ? "setpriv --reuid=postgres --regid=postgres --clear-groups --pdeathsig KILL " : "";
    return "PATH=$(pg_config --bindir):$PATH && exec " + user + program + " >>log 2>&1";
  }

  [[noreturn]] void fail() const {
    (void)Process{folder_, "cat log >&2"}.succeeded();
    throw std::runtime_error{"PostgreSQL did not start (on Debian: postgresql)"};
  }

  ScratchFolder folder_;
  std::optional<Process> server_;
};

}  // namespace ballast::test
