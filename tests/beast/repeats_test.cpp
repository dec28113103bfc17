// What is sent again, by the server's own count.
#include "client_loop.hpp"

namespace ballast::test {
namespace {

struct Repeats : testing::Test {
  ClientLoop run;
  Client client{retrying()};
};

TEST_F(Repeats, ALostPostArrivesOnce) {
  ScriptedServer server{drop()};
  const http::Result result = run(client.post(server.url(), "charge"));
  ASSERT_TRUE(failed_with(result, "without a reply", 1));
  EXPECT_TRUE(result.error().may_have_run());
  EXPECT_EQ(server.requests().size(), 1);
}

TEST_F(Repeats, ALostPostOnAReusedConnectionArrivesOnce) {
  ScriptedServer server{in_turn({reply(200), drop(), reply(200)})};
  ASSERT_TRUE(run(client.get(server.url())));
  const http::Result result = run(client.post(server.url(), "charge"));
  ASSERT_TRUE(failed_with(result, "without a reply", 1));
  EXPECT_TRUE(result.error().may_have_run());
  EXPECT_EQ(server.requests().size(), 2);
  EXPECT_EQ(server.connections(), 1);
}

TEST_F(Repeats, APostThatNeverLeftIsRetried) {
  const Socket refusing = Socket::bound();
  const http::Result result = run(client.post(loopback_url(refusing.port()), "charge"));
  ASSERT_TRUE(failed_with(result, "could not connect", 3));
  EXPECT_FALSE(result.error().may_have_run());
}

TEST_F(Repeats, AGeneratedKeyIsTheSameForEachAttemptOfOneCall) {
  ScriptedServer server{in_turn({drop(), reply(200)})};
  const Client keyed{retrying(), {.generate_keys = true}};
  EXPECT_EQ(run(keyed.post(server.url(), "charge")).attempts(), 2);
  EXPECT_EQ(run(keyed.post(server.url(), "charge")).attempts(), 1);
  const std::vector<Received> seen = server.requests();
  EXPECT_EQ(seen.at(0).headers.find("Idempotency-Key"), seen.at(1).headers.find("Idempotency-Key"));
  EXPECT_NE(seen.at(1).headers.find("Idempotency-Key"), seen.at(2).headers.find("Idempotency-Key"));
}

TEST_F(Repeats, APutSendsTheSameBodyUnlessItMayGoOnlyOnce) {
  ScriptedServer server{in_turn({reply(503), reply(503), reply(200)})};
  const http::Request put{.method = "PUT", .url = server.url(), .body = std::string(1024, 'b')};
  EXPECT_EQ(run(client.send(put, {.repeatable = false})).error().cause()->status, 503);
  EXPECT_EQ(server.requests().size(), 1);
  EXPECT_EQ(run(client.send(put))->status, 200);
  ASSERT_EQ(server.requests().size(), 3);
  for (const Received& request : server.requests()) EXPECT_EQ(request.body, put.body);
}

TEST_F(Repeats, RetryAfterSetsTheWait) {
  ScriptedServer server{in_turn({reply(429, "", "Retry-After: 7\r\n"), reply(200)})};
  ManualClock clock;
  const TimePoint start = clock.now();
  EXPECT_TRUE(run(Client{Pipeline{{.retry = RetryOptions{}}, clock}}.get(server.url())));
  EXPECT_GE(clock.now() - start, 7s);
  EXPECT_EQ(server.requests().size(), 2);
}

TEST_F(Repeats, AnEnormousRetryAfterReturnsTheReply) {
  for (const std::string wait : {"9223372037", "9223372036854775807", "999999999999999999999999999999"}) {
    ScriptedServer server{reply(429, "", "Retry-After: " + wait + "\r\n")};
    EXPECT_EQ(run(client.get(server.url())).error().cause()->status, 429);
    EXPECT_EQ(server.requests().size(), 1);
  }
}

TEST_F(Repeats, DiscardedRepliesFreeTheirConnection) {
  ScriptedServer server{
      raw("HTTP/1.1 503 No\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nbusy\r\n0\r\n\r\n", true)};
  const Client two{retrying(), {.max_idle_connections = 2}};
  for (int call = 0; call < 100; ++call) ASSERT_EQ(run(two.get(server.url())).error().cause()->body, "busy");
  EXPECT_EQ(server.requests().size(), 300);
  EXPECT_EQ(server.connections(), 1);
}

/// Hedges after 10 ms on a clock that the test moves.
struct Hedged : testing::Test {
  ManualClock clock{ManualClock::Sleep::holds};
  ClientLoop run;
  Client client{Pipeline{{.hedge = HedgeOptions{.after = 10ms}}, clock}};
};

TEST_F(Hedged, EitherAttemptCanWinWithAStreamedBody) {
  for (const std::size_t winner : {0, 1}) {
    std::atomic<bool> loser_closed = false;
    ScriptedServer server{[&](const Received& request, const Socket& peer) {
      if (request.number > 1) return reply(200)(request, peer);
      server.wait_for_requests(2);
      peer.send("HTTP/1.1 200 OK\r\nContent-Length: 524288\r\n\r\n");
      if (request.number != winner) {
        hang()(request, peer);
        loser_closed = true;
        return false;
      }
      for (int piece = 0; piece < 128; ++piece) peer.send(std::string(4096, 'w'));
      return true;
    }};
    auto& call = run.start(client.get(server.url()));
    run.until([&] { return !server.requests().empty(); });
    clock.advance(10ms);
    const http::Result result = run.finish(call);
    EXPECT_EQ(result.attempts(), 2);
    EXPECT_TRUE(result->body == std::string(524'288, 'w'));
    run.until([&] { return loser_closed.load(); });

    EXPECT_TRUE(run(client.get(server.url())));
    EXPECT_EQ(server.requests().at(2).connection, server.requests().at(winner).connection);
  }
}

TEST_F(Hedged, APostIsNot) {
  ScriptedServer server{hang()};
  auto& call = run.start(client.post(server.url(), "charge", {}, {.deadline = 1s}));
  run.until([&] { return !server.requests().empty(); });
  clock.advance(500ms);
  run.io.poll();
  clock.advance(500ms);
  EXPECT_EQ(run.finish(call).attempts(), 1);
  EXPECT_EQ(server.requests().size(), 1);
}

}  // namespace
}  // namespace ballast::test
