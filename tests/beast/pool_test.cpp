// Which connections are kept, and for whom.
#include <fcntl.h>
#include <sys/stat.h>

#include "client_loop.hpp"

namespace ballast::test {
namespace {

/// Answers with the target, once that many requests are in.
ServerScript echo_after(ScriptedServer& server, std::size_t count) {
  return [&server, count](const Received& request, const Socket& peer) {
    server.wait_for_requests(count);
    return reply(200, request.target)(request, peer);
  };
}

struct Pool : testing::Test {
  void get_at_once(const Client& caller, const std::string& url, int count) {
    std::vector<ClientLoop::Pending*> calls(count);
    for (auto& call : calls) call = &run.start(caller.get(url));
    for (auto* call : calls) EXPECT_TRUE(run.finish(*call));
  }

  Client client{Pipeline{}};
  ClientLoop run;
};

TEST_F(Pool, NoticesAConnectionThatDiedWhileIdle) {
  ScriptedServer server{reply(200)};
  ASSERT_TRUE(run(client.get(server.url())));
  server.close_connections();
  EXPECT_TRUE(run(client.post(server.url(), "charge")));
  EXPECT_EQ(server.requests().size(), 2);
  EXPECT_EQ(server.connections(), 2);
}

int inheritable_sockets() {
  int count = 0;
  for (int descriptor = 0; descriptor < 256; ++descriptor) {
    struct stat status {};
    // The flag first, so that the server's descriptors, which another thread opens, are never read.
    if (fcntl(descriptor, F_GETFD) == 0 && fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode))
      ++count;
  }
  return count;
}

TEST_F(Pool, LeavesNoSocketToAChildProcessEvenWhileConnecting) {
  ScriptedServer server{reply(200)};
  const int before = inheritable_sockets();
  int most = before;
  const ClientLoop::Pending& call = run.start(client.get(server.url()));
  run.until([&] {
    most = std::max(most, inheritable_sockets());
    return call.result.has_value();
  });
  EXPECT_EQ(server.connections(), 1);
  EXPECT_EQ(most, before);
}

TEST_F(Pool, KeepsNoConnectionThatIsUnfitForAnotherRequest) {
  const std::string empty = "Content-Length: 0\r\n\r\n";
  const std::string with_stray = "HTTP/1.1 200 OK\r\n" + empty + "HTTP/1.1 404 Stray\r\n" + empty;
  for (const ServerScript& first : {reply(200, "", "Connection: close\r\n"), reply(408),
                                    raw("HTTP/1.0 200 OK\r\n" + empty, true), raw(with_stray, true)}) {
    ScriptedServer server{in_turn({first, reply(201)})};
    (void)run(client.get(server.url()));
    EXPECT_EQ(run(client.get(server.url()))->status, 201);
    EXPECT_EQ(server.connections(), 2);
  }
  ScriptedServer server{reply(200)};
  EXPECT_TRUE(run(client.post(server.url(), "", {{"Connection", "Close"}})));
  EXPECT_TRUE(run(client.get(server.url())));
  EXPECT_EQ(server.connections(), 2);
}

TEST_F(Pool, KeepsNoMoreThanItsBound) {
  ScriptedServer server{[&](const Received& request, const Socket& peer) {
    return echo_after(server, request.number < 5 ? 5 : 10)(request, peer);
  }};
  const Client two{Pipeline{}, {.max_idle_connections = 2}};
  get_at_once(two, server.url(), 5);
  get_at_once(two, server.url(), 5);
  EXPECT_EQ(server.connections(), 8);
}

TEST_F(Pool, ForgetsAConnectionThatWasIdleTooLong) {
  ScriptedServer server{reply(200)};
  ManualClock clock;
  const Client timed{Pipeline{{}, clock}};
  for (const auto idle : {29s, 30s, 0s}) {
    EXPECT_TRUE(run(timed.get(server.url())));
    clock.advance(idle);
  }
  EXPECT_EQ(server.requests().at(1).connection, 0);
  EXPECT_EQ(server.requests().at(2).connection, 1);
}

TEST_F(Pool, DistrustsTheOthersOnceAReusedConnectionBreaks) {
  ScriptedServer server{[&](const Received& request, const Socket& peer) {
    return (request.number < 4 || request.connection >= 4) && echo_after(server, 4)(request, peer);
  }};
  const Client persistent{retrying()};
  get_at_once(persistent, server.url(), 4);
  const http::Result result = run(persistent.get(server.url()));
  EXPECT_TRUE(result);
  EXPECT_EQ(result.attempts(), 2);
}

TEST_F(Pool, KeepsServersAndExecutionContextsApart) {
  ScriptedServer one{reply(200, "one")};
  const ScriptedServer other{reply(200, "other")};
  EXPECT_EQ(run(client.get(one.url()))->body, "one");
  EXPECT_EQ(run(client.get(other.url()))->body, "other");
  for (int round = 0; round < 2; ++round) EXPECT_TRUE(ClientLoop{}(client.get(one.url())));
  EXPECT_TRUE(run(client.get(one.url())));
  EXPECT_EQ(one.connections(), 3);
}

net::awaitable<void> ask_for_echoes(Client client, const ScriptedServer& server, int caller,
                                    std::atomic<int>& right) {
  for (int call = 0; call < 25; ++call) {
    const std::string target = "/" + std::to_string(100 * caller + call);
    const http::Result result = co_await client.get(server.url(target));
    if (result && result->body == target) ++right;
  }
}

TEST_F(Pool, GivesEachCallerItsOwnReplyOnManyThreads) {
  ScriptedServer server{echo_after(server, 0)};
  const Pipeline hedged{{.hedge = HedgeOptions{.after = 100us, .max_share = 1}}};
  std::atomic<int> right = 0;
  for (const Pipeline& pipeline : {Pipeline{}, retrying(1h), hedged}) {
    const Client shared{pipeline, {.max_idle_connections = 3}};
    for (int caller = 0; caller < 6; ++caller) run.spawn(ask_for_echoes(shared, server, caller, right));
  }
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) thread = std::jthread{[this] { run.io.run(); }};
  for (std::jthread& thread : threads) thread.join();
  EXPECT_EQ(right, 3 * 6 * 25);
}

}  // namespace
}  // namespace ballast::test
