// One SQLite connection with its prepared statements. Every failure is a `Fault`.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "ballast/sqlite/store.hpp"
#include "idempotency/backend.hpp"

namespace ballast::sqlite {

struct Blob {
  std::string_view bytes;
};
using Value = std::variant<std::nullptr_t, std::int64_t, std::string_view, Blob>;

/// A statement's first row, if it had one. The statement is reset when this goes.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) noexcept : statement_{statement, &sqlite3_reset} {}

  explicit operator bool() const noexcept { return sqlite3_data_count(statement_.get()) > 0; }
  [[nodiscard]] std::int64_t number(int column) const noexcept {
    return sqlite3_column_int64(statement_.get(), column);
  }
  [[nodiscard]] std::optional<std::string> bytes(int column) const;

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

class Connection {
 public:
  explicit Connection(const Database& database);

  /// For locks that other connections hold.
  void wait_until(TimePoint time) noexcept { until_ = time; }

  /// `sql` must be a literal, since its address finds the prepared statement.
  Row run(const char* sql, std::initializer_list<Value> values = {});

  /// Puts a file that is still empty in WAL mode.
  void prefer_wal();

  /// Between these two, any other commit becomes a rollback.
  void begin();
  void commit();
  /// One that a handler left open would fail the commit, or pin a snapshot from which nothing can be written.
  void reset_statements() const noexcept;
  /// Since `begin`, even if another transaction has begun.
  [[nodiscard]] bool rolled_back() const noexcept { return rolled_back_; }
  /// Rolls back what is left of a transaction. False if that failed.
  bool reusable() noexcept;

  [[nodiscard]] sqlite3* handle() const noexcept { return handle_.get(); }

 private:
  void check(int code) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, &sqlite3_close_v2};
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
  TimePoint until_ = std::chrono::steady_clock::now() + std::chrono::seconds{10};
  bool guarding_ = false;
  bool rolled_back_ = false;
};

}  // namespace ballast::sqlite
