// What a store adds to a durable transaction of one insert, with random keys.
#include <ballast/postgres.hpp>
#include <ballast/sqlite.hpp>
#include <random>

#include "idempotency/postgres_server.hpp"
#include "idempotency/sql.hpp"
#include "support/comparison.hpp"

namespace {

using namespace ballast;
using idempotency::Status;
using test::sql;

constexpr const char* insert_payment = "INSERT INTO ledger (amount) VALUES (100)";

class SqliteShop {
 public:
  explicit SqliteShop(int stored_keys) {
    sql(bare_.get(),
        "CREATE TABLE ledger (id INTEGER PRIMARY KEY, amount INTEGER); PRAGMA synchronous = FULL");
    sql(bare_.get(),
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " +
            std::to_string(stored_keys) +
            ") INSERT INTO ballast_idempotency SELECT CAST('shop' AS BLOB), lower(hex(randomblob(16))), "
            "zeroblob(32), i, 0, "
            "(unixepoch() + 80000) * 1000000 + i, zeroblob(100) FROM n; PRAGMA wal_checkpoint(TRUNCATE)");
  }

  static void charge(sqlite3* database) { sql(database, insert_payment); }
  [[nodiscard]] sqlite3* bare() const { return bare_.get(); }
  [[nodiscard]] const sqlite::Store& store() const { return store_; }

 private:
  test::ScratchFolder folder_;
  sqlite::Store store_{{.path = folder_.file("shop.db")}};
  std::shared_ptr<sqlite3> bare_ = test::open_sqlite(folder_.file("shop.db"));
};

class PostgresShop {
 public:
  explicit PostgresShop(int stored_keys) {
    sql(bare_.get(), "CREATE TABLE ledger (id bigserial PRIMARY KEY, amount integer)");
    sql(bare_.get(),
        "INSERT INTO ballast_idempotency SELECT 'shop', md5(i::text), sha256(''), i, now(), "
        "now() + interval '1 day', repeat('x', 100)::bytea FROM generate_series(1, " +
            std::to_string(stored_keys) + ") i");
    sql(bare_.get(), "VACUUM ANALYZE");
    sql(bare_.get(), "CHECKPOINT");
  }

  static void charge(PGconn* database) { sql(database, insert_payment); }
  [[nodiscard]] PGconn* bare() const { return bare_.get(); }
  [[nodiscard]] const postgres::Store& store() const { return store_; }

 private:
  test::PostgresServer server_;
  postgres::Store store_{{.connection = server_.connection()}};
  std::shared_ptr<PGconn> bare_ = test::open_postgres(server_.connection());
};

std::string random_key() {
  static std::mt19937 random{std::random_device{}()};
  std::string key(32, '0');
  for (char& digit : key) digit = "0123456789abcdef"[random() % 16];
  return key;
}

template <class Shop>
Status pay(const Shop& shop, std::string key) {
  const auto handler = [](auto* database) { return Shop::charge(database), std::string(100, 'x'); };
  return shop.store().once({"shop", std::move(key), std::string(32, 'f')}, handler).status;
}

template <class Step>
void add_row(const std::string& name, const std::string& baseline, std::optional<double> ratio, Step step) {
  bench::add({name, baseline, {{1, ratio}}, 0.4}, [step](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      if (!step()) std::abort();
    }
  });
}

template <class Shop>
void add_rows(const std::string& database, double share_kept) {
  // Static, so that they are cleaned up at exit.
  static const Shop small{10'000};
  static const Shop large{1'000'000};
  const std::string bare = database + ": unguarded transaction";
  const std::string first = database + ": first call, 10,000 keys";
  add_row(bare, "", {}, [] {
    sql(small.bare(), "BEGIN");
    Shop::charge(small.bare());
    return sql(small.bare(), "COMMIT") == 0;
  });
  add_row(first, bare, 1 / share_kept, [] { return pay(small, random_key()) == Status::executed; });
  add_row(database + ": first call, 1,000,000 keys", first, 1.5,
          [] { return pay(large, random_key()) == Status::executed; });
  pay(small, "again");
  add_row(database + ": replay", bare, 1, [] { return pay(small, "again") == Status::replayed; });
}

}  // namespace

void bench::register_all() {
  add_rows<SqliteShop>("SQLite", 0.7);
  add_rows<PostgresShop>("PostgreSQL", 0.6);
}
