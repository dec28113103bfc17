// The three stores behind one face, each with a ledger for its handlers to charge.
#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <ballast/postgres.hpp>
#include <ballast/sqlite.hpp>

#include "idempotency/postgres_server.hpp"
#include "idempotency/sql.hpp"

namespace ballast::test {

using namespace std::chrono_literals;
using idempotency::Fence;
using idempotency::Handled;
using idempotency::Status;
using Keyed = idempotency::Request;
using testing::HasSubstr;

inline PostgresServer& shared_postgres() {
  static PostgresServer server;
  return server;
}

/// Empties the shared database.
inline std::string fresh_postgres() {
  std::string connection = shared_postgres().connection();
  sql(open_postgres(connection).get(),
      "SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  return connection;
}

class Subject {
 public:
  using Execute = std::function<long(const std::string&)>;

  virtual ~Subject() = default;

  virtual const idempotency::Store& store() = 0;
  /// The handler can run SQL in the store's transaction.
  virtual idempotency::Answer once(const Keyed& request,
                                   const std::function<Handled(const Execute&)>& handler) = 0;
  /// On another connection.
  virtual long execute(const std::string& text) = 0;
  virtual void pass(std::chrono::seconds length) = 0;

  idempotency::Answer charge(
      const Keyed& request, const std::function<Handled()>& then = [] { return "paid"; }) {
    return once(request, [&](const Execute& run) {
      ++runs;
      run("INSERT INTO ledger VALUES (1)");
      return then();
    });
  }
  long charges() { return execute("SELECT count(*) FROM ledger"); }

  std::atomic<int> runs{0};
};

class MemorySubject final : public Subject {
 public:
  explicit MemorySubject(const idempotency::Options& options) : store_{options, {}, clock_} {}

  const idempotency::Store& store() override { return store_; }
  idempotency::Answer once(const Keyed& request,
                           const std::function<Handled(const Execute&)>& handler) override {
    return store_.once(request, [&] { return handler([](const std::string& /*text*/) { return 0; }); });
  }
  long execute(const std::string& /*text*/) override { throw std::logic_error{"memory has no ledger"}; }
  void pass(std::chrono::seconds length) override { clock_.advance(length); }

 private:
  ManualClock clock_{ManualClock::Sleep::holds};
  idempotency::MemoryStore store_;
};

template <class Store>
class DatabaseSubject : public Subject {
 public:
  const idempotency::Store& store() override { return typed.value(); }
  idempotency::Answer once(const Keyed& request,
                           const std::function<Handled(const Execute&)>& handler) override {
    return typed.value().once(request, [&](auto* database) {
      return handler([database](const std::string& text) { return sql(database, text); });
    });
  }

  std::optional<Store> typed;
};

class SqliteSubject final : public DatabaseSubject<sqlite::Store> {
 public:
  explicit SqliteSubject(const idempotency::Options& options = {}) {
    typed.emplace(sqlite::Database{.path = path()}, options, clock_);
    execute("CREATE TABLE ledger (payment integer)");
  }

  long execute(const std::string& text) override { return sql(open_sqlite(path()).get(), text); }
  void pass(std::chrono::seconds length) override { clock_.advance(length); }
  [[nodiscard]] std::string path() const { return folder_.file("shop.db"); }

 private:
  ManualClock clock_{ManualClock::Sleep::holds};
  ScratchFolder folder_;
};

class PostgresSubject final : public DatabaseSubject<postgres::Store> {
 public:
  explicit PostgresSubject(const idempotency::Options& options = {}) {
    typed.emplace(postgres::Database{.connection = connection}, options);
    execute("CREATE TABLE ledger (payment integer)");
  }

  long execute(const std::string& text) override { return sql(open_postgres(connection).get(), text); }
  /// The database's clock cannot be moved, so the records are made older.
  void pass(std::chrono::seconds length) override {
    const std::string back = " - interval '" + std::to_string(length.count()) + " seconds'";
    execute("UPDATE ballast_idempotency SET lease_ends = lease_ends" + back + ", expires = expires" + back);
  }

  std::string connection = fresh_postgres();
};

class EachStore : public testing::TestWithParam<std::string> {
 protected:
  Subject& make(const idempotency::Options& options = {}) {
    if (GetParam() == "memory") subject_ = std::make_unique<MemorySubject>(options);
    if (GetParam() == "sqlite") subject_ = std::make_unique<SqliteSubject>(options);
    if (GetParam() == "postgres") subject_ = std::make_unique<PostgresSubject>(options);
    return *subject_;
  }

  Keyed order{.scope = "account-1", .key = "order-1", .fingerprint = "100"};

 private:
  std::unique_ptr<Subject> subject_;
};

inline std::string store_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

}  // namespace ballast::test
