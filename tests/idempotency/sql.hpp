// Runs SQL on either database. Each returns the first value of the last row, if that is a number, and throws
// on an error.
#pragma once

#include <libpq-fe.h>
#include <sqlite3.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

namespace ballast::test {

inline long sql(sqlite3* database, const std::string& text) {
  long number = 0;
  const auto keep = [](void* kept, int /*columns*/, char** values, char** /*names*/) {
    *static_cast<long*>(kept) = values[0] != nullptr ? std::strtol(values[0], nullptr, 10) : 0;
    return 0;
  };
  if (sqlite3_exec(database, text.c_str(), keep, &number, nullptr) != SQLITE_OK)
    throw std::runtime_error{sqlite3_errmsg(database)};
  return number;
}

inline long sql(PGconn* database, const std::string& text) {
  const std::unique_ptr<PGresult, void (*)(PGresult*)> result{PQexec(database, text.c_str()), &PQclear};
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK)
    throw std::runtime_error{PQerrorMessage(database)};
  const int rows = PQntuples(result.get());
  return rows > 0 ? std::strtol(PQgetvalue(result.get(), rows - 1, 0), nullptr, 10) : 0;
}

inline std::shared_ptr<sqlite3> open_sqlite(const std::string& path) {
  sqlite3* opened = nullptr;
  sqlite3_open(path.c_str(), &opened);
  sqlite3_busy_timeout(opened, 30'000);
  return {opened, &sqlite3_close};
}

inline std::shared_ptr<PGconn> open_postgres(const std::string& connection) {
  return {PQconnectdb(connection.c_str()), &PQfinish};
}

}  // namespace ballast::test
