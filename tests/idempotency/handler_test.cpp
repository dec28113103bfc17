// Handlers that do awkward things with the connection they are lent.
#include "subjects.hpp"

namespace ballast::test {
namespace {

using Handler = EachStore;
INSTANTIATE_TEST_SUITE_P(Databases, Handler, testing::Values("sqlite", "postgres"), store_name);

idempotency::Answer run_script(Subject& subject, const Keyed& request, const std::string& script,
                               const Handled& handled = "paid") {
  return subject.once(request, [&](const Subject::Execute& run) { return run(script), handled; });
}

TEST_P(Handler, MayUseSavepoints) {
  Subject& subject = make();
  EXPECT_TRUE(run_script(subject, order,
                         "SAVEPOINT a; INSERT INTO ledger VALUES (1); ROLLBACK TO a; RELEASE a;"
                         "SAVEPOINT b; INSERT INTO ledger VALUES (2)"));
  EXPECT_EQ(subject.execute("SELECT sum(payment) FROM ledger"), 2);
}

TEST_P(Handler, CannotCommitItsEffectWithoutTheRecord) {
  Subject& subject = make();
  const auto commit = [&] {
    return run_script(subject, order, "INSERT INTO ledger VALUES (1); COMMIT; BEGIN");
  };
  EXPECT_THROW((void)commit(), std::exception);
  EXPECT_EQ(subject.charges(), 0);
}

TEST_P(Handler, CannotStoreAResultForAnEffectThatItRolledBack) {
  Subject& subject = make();
  EXPECT_EQ(run_script(subject, order, "INSERT INTO ledger VALUES (1); ROLLBACK; BEGIN").status,
            Status::unavailable);
  EXPECT_EQ(subject.charge(order).status, Status::executed);
  EXPECT_EQ(subject.charges(), 1);
}

TEST(SqliteHandler, AStatementLeftOpenHoldsNothingUp) {
  for (const char* text :
       {"SELECT * FROM sqlite_master", "INSERT INTO ledger VALUES (1) RETURNING payment"}) {
    for (const Handled& handled : {Handled{"paid"}, Handled::retryable("busy")}) {
      SqliteSubject subject;
      sqlite3_stmt* statement = nullptr;
      const idempotency::Answer answer = subject.typed->once({.key = "first"}, [&](sqlite3* database) {
        sqlite3_prepare_v2(database, text, -1, &statement, nullptr);
        EXPECT_EQ(sqlite3_step(statement), SQLITE_ROW);
        return handled;
      });
      EXPECT_EQ(answer.status, handled.store ? Status::executed : Status::retryable) << text;
      subject.execute("INSERT INTO ledger VALUES (2)");
      EXPECT_EQ(subject.charge({.key = "second"}).problem, "") << text;
      sqlite3_finalize(statement);
    }
  }
}

TEST(PostgresHandler, DroppingPreparedStatementsDoesNotSpoilThePool) {
  for (const Handled& handled : {Handled{"paid"}, Handled::retryable("busy")}) {
    PostgresSubject subject{{.duplicates = idempotency::Duplicates::wait}};
    ASSERT_TRUE(subject.charge({.key = "first"}));
    EXPECT_FALSE(run_script(subject, {.key = "k"}, "INSERT INTO ledger VALUES (1); DEALLOCATE ALL", handled));
    EXPECT_EQ(subject.charge({.key = "k"}).status, Status::executed);
    EXPECT_EQ(subject.charges(), 2);
  }
}

TEST(PostgresHandler, ChangingTheSearchPathDoesNotMisplaceTheRecord) {
  PostgresSubject subject;
  subject.execute("CREATE SCHEMA tenant; CREATE TABLE tenant.ballast_idempotency (LIKE ballast_idempotency)");
  const std::string script = "SET LOCAL search_path = tenant";
  EXPECT_EQ(run_script(subject, {.key = "k"}, script).status, Status::executed);
  EXPECT_EQ(run_script(subject, {.key = "k"}, script).status, Status::replayed);
  subject.execute("DROP TABLE tenant.ballast_idempotency; DROP SCHEMA tenant");
}

}  // namespace
}  // namespace ballast::test
