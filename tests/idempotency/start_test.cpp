#include <latch>
#include <list>

#include "subjects.hpp"

namespace ballast::test {
namespace {

/// Stores share nothing but the database, so each stands for a process.
template <class Store, class Database>
void expect_one_run_when_started_together(const Database& database) {
  std::atomic<int> runs{0};
  std::latch start{4};
  std::list<std::jthread> servers;
  for (int server = 0; server < 4; ++server) {
    servers.emplace_back([&] {
      start.arrive_and_wait();
      EXPECT_NO_THROW({
        const Store store(database, {.duplicates = idempotency::Duplicates::wait, .max_wait = 1min});
        EXPECT_TRUE(store.once({.key = "k"}, [&](auto* /*database*/) { return ++runs, "paid"; }));
      });
    });
  }
  servers.clear();
  EXPECT_EQ(runs, 1);
}

TEST(FirstStart, SeveralStoresShareAnEmptyDatabase) {
  const ScratchFolder folder;
  expect_one_run_when_started_together<sqlite::Store>(sqlite::Database{.path = folder.file("shop.db")});
  expect_one_run_when_started_together<postgres::Store>(postgres::Database{.connection = fresh_postgres()});
}

TEST(FirstStart, ARelativePathKeepsItsMeaning) {
  const ScratchFolder first;
  const ScratchFolder second;
  const std::filesystem::path home = std::filesystem::current_path();
  std::filesystem::current_path(first.path());
  const sqlite::Store store{{.path = "shop.db"}};
  std::filesystem::current_path(second.path());
  EXPECT_TRUE(store.once({.key = "k"}, [](sqlite3* /*database*/) { return "paid"; }));
  std::filesystem::current_path(home);
}

// SQLite does not call the busy handler when a change of journal mode meets another writer.
TEST(FirstStart, WaitsForAnotherWriterOfANewFile) {
  const ScratchFolder folder;
  const auto other = open_sqlite(folder.file("shop.db"));
  sql(other.get(), "BEGIN IMMEDIATE");
  struct Rival {
    sqlite3* database;
    int tries = 0;
  } rival{other.get()};
  const auto give_way = [](unsigned /*event*/, void* state, void* /*statement*/, void* text) {
    auto& [database, tries] = *static_cast<Rival*>(state);
    if (std::string_view{static_cast<const char*>(text)}.ends_with("WAL") && ++tries == 2)
      sql(database, "ROLLBACK");
    return 0;
  };
  const auto watch = [&](sqlite3* database) {
    sqlite3_trace_v2(database, SQLITE_TRACE_STMT, +give_way, &rival);
  };
  const sqlite::Store store{{folder.file("shop.db"), watch}};
  EXPECT_EQ(
      sql(open_sqlite(folder.file("shop.db")).get(), "SELECT journal_mode = 'wal' FROM pragma_journal_mode"),
      1);
}

}  // namespace
}  // namespace ballast::test
