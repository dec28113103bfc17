// Statuses, keys and Retry-After, on the wire.
#include "calling.hpp"

namespace ballast::test {
namespace {

TEST(CurlRetry, RetriesOnlyStatusesThatMayPass) {
  for (const auto& [status, requests] : {std::pair{404, 1U}, {500, 1U}, {408, 2U}, {429, 2U}, {503, 2U}}) {
    ScriptedServer server{in_turn({reply(status), reply(200)})};
    EXPECT_EQ(client_of().get(server.url()).has_value(), status != 500) << status;
    EXPECT_EQ(server.requests().size(), requests) << status;
  }
}

TEST(CurlRetry, APostIsRetriedOnlyWithAKeyOrTheCallersWord) {
  ScriptedServer server{reply(503)};
  const curl::Client client = client_of();
  EXPECT_EQ(client.post(server.url(), "pay").attempts(), 1);
  EXPECT_EQ(client.post(server.url(), "pay", {{"Idempotency-Key", "7"}}).attempts(), 3);
  EXPECT_EQ(client.post(server.url(), "pay", {}, {.idempotent = true}).attempts(), 3);
  EXPECT_EQ(seen_by(server), Texts(7, "POST / pay"));
}

TEST(CurlRetry, AGeneratedKeyLastsForOneCall) {
  ScriptedServer server{in_turn({drop(), reply(200)})};
  const curl::Client client = client_of(three_attempts(), {.generate_keys = true});
  EXPECT_TRUE(client.post(server.url(), "first"));
  EXPECT_TRUE(client.post(server.url(), "second"));

  const std::vector<Received> requests = server.requests();
  const auto key = [&](std::size_t number) {
    return requests.at(number).headers.find("Idempotency-Key").value();
  };
  EXPECT_EQ(key(0), key(1));
  EXPECT_NE(key(1), key(2));
}

TEST(CurlRetry, WaitsAsLongAsTheServerAsks) {
  for (const std::string wait : {"7", "Tue, 03 Mar 2026 09:05:07 GMT", "Tuesday, 03-Mar-26 09:05:07 GMT",
                                 "Tue Mar  3 09:05:07 2026", "soon"}) {
    ScriptedServer server{
        in_turn({reply(503, "", "Date: Tue, 03 Mar 2026 09:05:00 GMT\r\nRetry-After: " + wait + "\r\n"),
                 reply(200)})};
    const ManualClock clock;
    const TimePoint start = clock.now();
    const Pipeline pipeline{{.retry = RetryOptions{.backoff = Backoff::constant(1s)}}, clock};
    EXPECT_TRUE(client_of(pipeline).get(server.url())) << wait;
    // A requested wait is jittered upwards.
    EXPECT_GE(clock.now() - start, wait == "soon" ? 1s : 7s) << wait;
    EXPECT_LE(clock.now() - start, wait == "soon" ? 1s : 14s) << wait;
  }
}

TEST(CurlRetry, AnEnormousWaitReturnsTheReplyAtOnce) {
  for (const std::string wait :
       {"61", "9223372037", "9223372036854775807", "123456789012345678901234567890"}) {
    ScriptedServer server{reply(429, "slow down", "Retry-After: " + wait + "\r\n")};
    const ManualClock clock;
    const TimePoint start = clock.now();
    const http::Result result = client_of(three_attempts(clock)).get(server.url());
    EXPECT_EQ(last_reply(result).status, 429) << wait;
    EXPECT_EQ(result.error().stop_reason(), StopReason::wait_too_long) << wait;
    EXPECT_EQ(server.requests().size(), 1U) << wait;
    EXPECT_EQ(clock.now(), start) << wait;
  }
}

TEST(CurlRetry, AWaitPastTheDeadlineReturnsTheReplyAtOnce) {
  ScriptedServer server{reply(503, "", "Retry-After: 30\r\n")};
  const http::Result result = client_of().get(server.url(), {.deadline = 10s});
  EXPECT_EQ(last_reply(result).status, 503);
  EXPECT_EQ(result.error().stop_reason(), StopReason::deadline);
  EXPECT_EQ(result.attempts(), 1);
}

TEST(CurlRetry, DiscardedRepliesFreeTheirConnection) {
  for (const auto& [status, attempts] : {std::pair{500, 1U}, {503, 3U}}) {
    ScriptedServer server{
        raw("HTTP/1.1 " + std::to_string(status) +
                " Down\r\nTransfer-Encoding: chunked\r\n\r\n2\r\ndo\r\n2\r\nwn\r\n0\r\n\r\n",
            true)};
    const curl::Client client = client_of(three_attempts(), {.max_idle_connections = 2});
    for (int i = 0; i < 100; ++i) ASSERT_EQ(last_reply(client.get(server.url())).body, "down");
    EXPECT_EQ(server.requests().size(), 100 * attempts);
    EXPECT_EQ(server.connections(), 1U);
  }
}

TEST(CurlRetry, AProbeThatGets400HandsItsSlotBack) {
  ScriptedServer server{in_turn({reply(503), reply(400), reply(200)})};
  const ManualClock clock;
  const CircuitBreaker breaker{{.trip = ConsecutiveFailures{1}, .open_for = 5s, .probes = 1}, clock};
  const curl::Client client = client_of(breaker);
  EXPECT_FALSE(client.get(server.url()));
  EXPECT_EQ(client.get(server.url()).error().kind(), ErrorKind::circuit_open);
  clock.advance(5s);
  EXPECT_EQ(client.get(server.url())->status, 400);
  EXPECT_EQ(client.get(server.url())->status, 200);
  EXPECT_EQ(breaker.state(), State::closed);
}

}  // namespace
}  // namespace ballast::test
