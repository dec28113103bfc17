#include "ballast/sqlite/store.hpp"

#include <filesystem>

#include "idempotency/connection_pool.hpp"
#include "idempotency/key_locks.hpp"
#include "sqlite/connection.hpp"

namespace ballast::sqlite {
namespace {

using namespace idempotency;
using Pool = ConnectionPool<Connection>;

void prepare_schema(Connection& connection) {
  connection.prefer_wal();
  connection.begin();
  if (!connection.run("SELECT 1 FROM sqlite_master WHERE name = 'ballast_idempotency_format'")) {
    connection.run("CREATE TABLE ballast_idempotency_format (version INTEGER NOT NULL)");
    connection.run("INSERT INTO ballast_idempotency_format VALUES (?)", {std::int64_t{format_version}});
    connection.run(
        "CREATE TABLE ballast_idempotency (scope BLOB NOT NULL, key TEXT NOT NULL, fingerprint BLOB NOT "
        "NULL, "
        "fence INTEGER NOT NULL, lease_ends INTEGER NOT NULL, expires INTEGER NOT NULL, result BLOB, "
        "PRIMARY KEY (scope, key))");
    connection.run("CREATE INDEX ballast_idempotency_expires ON ballast_idempotency (expires)");
  }
  require_format(connection.run("SELECT max(version) FROM ballast_idempotency_format").number(0));
  connection.commit();
}

std::optional<Record> read(Connection& connection, const Id& id) {
  const Row row = connection.run(
      "SELECT fingerprint, result, fence, lease_ends, expires FROM ballast_idempotency WHERE scope = ? AND "
      "key = ?",
      {Blob{id.scope}, id.key});
  if (!row) return std::nullopt;
  return Record{row.bytes(0).value_or(""), row.bytes(1), Fence{row.number(2)}, Micros{row.number(3)},
                Micros{row.number(4)}};
}

class SqliteSession final : public Session {
 public:
  SqliteSession(const Backend& backend, KeyLocks::Lock key) : backend_{backend}, key_{std::move(key)} {}

  [[nodiscard]] bool has_key() const noexcept { return key_ != nullptr; }

  void lock(Pool::Loan writer) {
    writer_ = std::move(writer);
    writer_->begin();
    record = read(*writer_, *key_);
    locked = true;
  }

  void* connection() noexcept override { return writer_->handle(); }

  void commit(const Record* replacement) override {
    writer_->reset_statements();
    if (writer_->rolled_back()) {
      throw Fault{
          "SQLite rolled the transaction back, after an error or because the handler tried to end it"};
    }
    // However late the request is by now, its work is worth a wait for readers, which only WAL mode spares.
    writer_->wait_until(backend_.patience().until);
    const Id& id = *key_;
    if (record)
      writer_->run("DELETE FROM ballast_idempotency WHERE scope = ? AND key = ?", {Blob{id.scope}, id.key});
    if (replacement != nullptr) {
      writer_->run("INSERT INTO ballast_idempotency VALUES (?, ?, ?, ?, ?, ?, ?)",
                   {Blob{id.scope}, id.key, Blob{replacement->fingerprint},
                    static_cast<std::int64_t>(replacement->fence), replacement->lease_ends.count(),
                    replacement->expires.count(),
                    replacement->result ? Value{Blob{*replacement->result}} : Value{nullptr}});
    }
    writer_->commit();
  }

 private:
  const Backend& backend_;
  KeyLocks::Lock key_;
  Pool::Loan writer_{nullptr, {}};  // after the key, so that it is rolled back first
};

class Sqlite final : public Backend {
 public:
  Sqlite(const Database& database, const Options& given, const Clock& given_clock)
      : Backend{given, given_clock},
        writer_{1, [database] { return std::make_unique<Connection>(database); }},
        readers_{4, [database] { return std::make_unique<Connection>(database); }} {
    prepare_schema(*borrow(writer_, patience()));
  }

  // Replays and duplicates are answered from a reader, so they do not queue behind other keys' handlers.
  std::unique_ptr<Session> open(const Id& id, const Patience& patience) override {
    auto session = std::make_unique<SqliteSession>(*this, keys_.try_lock(id));
    session->record = read(*borrow(readers_, patience), id);
    session->now = now();
    const Record* live = session->live();
    if (!session->has_key() || (live != nullptr && live->result)) return session;
    session->lock(borrow(writer_, patience));
    session->now = now();
    return session;
  }

  std::size_t purge(const Patience& patience) override {
    const Micros time = now();
    if (!borrow(readers_, patience)
             ->run("SELECT 1 FROM ballast_idempotency WHERE expires <= ?", {time.count()}))
      return 0;
    const Pool::Loan writer = borrow(writer_, patience);
    writer->run(
        "DELETE FROM ballast_idempotency WHERE rowid IN "
        "(SELECT rowid FROM ballast_idempotency WHERE expires <= ? LIMIT ?)",
        {time.count(), std::int64_t{purge_batch}});
    return sqlite3_changes(writer->handle());
  }

 private:
  static Pool::Loan borrow(Pool& pool, const Patience& patience) {
    Pool::Loan loan = pool.borrow(patience.until);
    loan->wait_until(patience.until);
    return loan;
  }

  [[nodiscard]] Micros now() const noexcept {
    return std::chrono::floor<Micros>(clock.is_manual()
                                          ? clock.now().time_since_epoch()
                                          : std::chrono::system_clock::now().time_since_epoch());
  }

  KeyLocks keys_;
  Pool writer_;
  Pool readers_;
};

std::shared_ptr<Backend> make_sqlite(Database database, const Options& options, const Clock& clock) {
  detail::Faults faults{"SQLite idempotency store", {}};
  check(options, faults);
  if (database.path.empty() || database.path == ":memory:")
    faults.add("path", "must name a file; for memory, use MemoryStore");
  faults.raise_if_any();
  // Connections are opened when needed, by when the process may be in another folder.
  if (!database.path.starts_with("file:")) database.path = std::filesystem::absolute(database.path).string();
  try {
    return std::make_shared<Sqlite>(database, options, clock);
  } catch (const Fault& fault) {
    throw std::runtime_error{std::string{fault.what()} + " (" + database.path + ")"};
  }
}

}  // namespace

Store::Store(const Database& database, const idempotency::Options& options, const Clock& clock)
    : idempotency::Store{make_sqlite(database, options, clock)} {}

}  // namespace ballast::sqlite
