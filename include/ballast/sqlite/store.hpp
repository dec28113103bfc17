// Idempotency records in an SQLite file, committed together with the handler's own changes to it.
//
//   ballast::sqlite::Store store{{.path = "shop.db"}};
//   auto answer = store.once(request, [&](sqlite3* database) { return insert_charge(database, order); });
//
// A copyable handle to shared state, safe from any thread, and from several processes on one machine. SQLite
// has one writer, so handlers run one at a time. Do not carry a store across a `fork`.
#pragma once

#include <sqlite3.h>

#include <functional>
#include <string>

#include "ballast/idempotency/store.hpp"

namespace ballast::sqlite {

struct Database {
  /// A new file is put in WAL mode. An existing one keeps its journal mode, and gains two tables.
  std::string path{};
  /// Runs on each connection that is opened, for pragmas such as `foreign_keys` or for functions of your own.
  std::function<void(sqlite3*)> on_connect{};
};

class Store : public idempotency::Store {
 public:
  /// Throws `std::invalid_argument` for options that are wrong, and `std::runtime_error` if the file cannot
  /// be used or its records are of a newer format. Records expire by the wall clock, unless `clock` is
  /// manual.
  explicit Store(const Database& database, const idempotency::Options& options = {}, const Clock& clock = {});

  /// The connection is inside a transaction that only the store can commit, and is lent for this call alone.
  idempotency::Answer once(const idempotency::Request& request,
                           const std::function<idempotency::Handled(sqlite3*)>& handler) const {
    return transact(request, [&](void* connection) { return handler(static_cast<sqlite3*>(connection)); });
  }
};

}  // namespace ballast::sqlite
