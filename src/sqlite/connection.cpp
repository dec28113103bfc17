#include "sqlite/connection.hpp"

#include <algorithm>
#include <thread>

namespace ballast::sqlite {
namespace {

using idempotency::Fault;

int bind(sqlite3_stmt* statement, int place, const Value& value) noexcept {
  if (const auto* number = std::get_if<std::int64_t>(&value))
    return sqlite3_bind_int64(statement, place, *number);
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, place, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Blob>(&value)) {
    return sqlite3_bind_blob64(statement, place, blob->bytes.data(), blob->bytes.size(), SQLITE_STATIC);
  }
  return sqlite3_bind_null(statement, place);
}

/// SQLite's own handler soon sleeps for 100 ms at a time, which starves a process beside a busy one.
int wait_for_lock(void* until, int tries) {
  if (std::chrono::steady_clock::now() >= *static_cast<const TimePoint*>(until)) return 0;
  std::this_thread::sleep_for(std::chrono::microseconds{100} * (1 + std::min(tries, 20)));
  return 1;
}

}  // namespace

std::optional<std::string> Row::bytes(int column) const {
  if (sqlite3_column_type(statement_.get(), column) == SQLITE_NULL) return std::nullopt;
  const auto* first = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return std::string(first, first + sqlite3_column_bytes(statement_.get(), column));
}

Connection::Connection(const Database& database) {
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(database.path.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  handle_.reset(opened);
  check(code);
  sqlite3_busy_handler(opened, &wait_for_lock, &until_);
  run("PRAGMA synchronous = FULL");
  if (database.on_connect) database.on_connect(opened);
  sqlite3_commit_hook(
      opened, [](void* guarding) { return *static_cast<const bool*>(guarding) ? 1 : 0; }, &guarding_);
  sqlite3_rollback_hook(
      opened, [](void* rolled_back) { *static_cast<bool*>(rolled_back) = true; }, &rolled_back_);
}

Row Connection::run(const char* sql, std::initializer_list<Value> values) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v3(handle(), sql, -1, SQLITE_PREPARE_PERSISTENT, &prepared, nullptr));
    found = statements_.try_emplace(sql, prepared, &sqlite3_finalize).first;
  }
  sqlite3_stmt* statement = found->second.get();
  Row row{statement};
  int place = 0;
  for (const Value& value : values) check(bind(statement, ++place, value));
  check(sqlite3_step(statement));
  return row;
}

// A change of journal mode that meets another writer fails without calling the busy handler.
void Connection::prefer_wal() {
  for (int tries = 0; run("PRAGMA page_count").number(0) == 0; ++tries) {
    const int code = sqlite3_exec(handle(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    if (code == SQLITE_BUSY && wait_for_lock(&until_, tries) != 0) continue;
    check(code);
    return;
  }
}

void Connection::begin() {
  run("BEGIN IMMEDIATE");
  guarding_ = true;
  rolled_back_ = false;
}

void Connection::commit() {
  guarding_ = false;
  run("COMMIT");
}

bool Connection::reusable() noexcept {
  if (guarding_) reset_statements();
  guarding_ = false;
  return sqlite3_get_autocommit(handle()) != 0 ||
         sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr) == SQLITE_OK;
}

void Connection::reset_statements() const noexcept {
  for (sqlite3_stmt* statement = sqlite3_next_stmt(handle(), nullptr); statement != nullptr;
       statement = sqlite3_next_stmt(handle(), statement)) {
    // One without SQL belongs to a blob handle, which a virtual table may still be using.
    if (sqlite3_stmt_busy(statement) != 0 && sqlite3_sql(statement) != nullptr) sqlite3_reset(statement);
  }
}

void Connection::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  throw Fault{std::string{"SQLite: "} + sqlite3_errmsg(handle()),
              code == SQLITE_FULL ? idempotency::Status::full : idempotency::Status::unavailable};
}

}  // namespace ballast::sqlite
