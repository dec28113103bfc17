// A payment service on SQLite. The body of a request is the order to charge.
#pragma once

#include <ballast/sqlite.hpp>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>

class PaymentService {
 public:
  explicit PaymentService(const std::string& path) : store_{{.path = path}} {
    sqlite3* opened = nullptr;
    sqlite3_open(path.c_str(), &opened);
    own_.reset(opened);
    run(own_.get(), "CREATE TABLE ledger (order_number TEXT)");
  }

  /// Charges every request that arrives.
  ballast::http::Reply pay_unguarded(const ballast::http::Request& request) {
    const std::lock_guard lock{mutex_};
    return charge(own_.get(), request);
  }

  /// Charges once for each key, and gives every repeat the same reply.
  [[nodiscard]] ballast::http::Reply pay_once(const ballast::http::Request& request) const {
    return ballast::idempotency::serve(store_, "demo account", request,
                                       [&](sqlite3* database) { return charge(database, request); });
  }

  int count(const char* query) {
    const std::lock_guard lock{mutex_};
    return run(own_.get(), query);
  }

 private:
  static ballast::http::Reply charge(sqlite3* database, const ballast::http::Request& request) {
    run(database, "INSERT INTO ledger VALUES (?)", request.body);
    return {.status = 201, .body = "receipt " + std::to_string(sqlite3_last_insert_rowid(database))};
  }

  /// Returns the statement's first value.
  static int run(sqlite3* database, const char* sql, const std::string& parameter = {}) {
    sqlite3_stmt* prepared = nullptr;
    sqlite3_prepare_v2(database, sql, -1, &prepared, nullptr);
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement{prepared, &sqlite3_finalize};
    if (!parameter.empty()) sqlite3_bind_text(prepared, 1, parameter.c_str(), -1, SQLITE_STATIC);
    const int code = sqlite3_step(prepared);
    if (code != SQLITE_ROW && code != SQLITE_DONE) throw std::runtime_error{sqlite3_errmsg(database)};
    return sqlite3_column_int(prepared, 0);
  }

  ballast::sqlite::Store store_;
  std::mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> own_{nullptr, &sqlite3_close};
};
