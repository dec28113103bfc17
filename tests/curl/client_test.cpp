// What a client sends, what it returns, and the connections that it keeps.
#include "calling.hpp"

namespace ballast::test {
namespace {

TEST(CurlClient, SendsEachMethodWithItsBodyOnOneConnection) {
  ScriptedServer server{reply(200)};
  const curl::Client client = client_of();
  const std::string binary{"a\0\n", 3};
  Texts expected;
  for (const char* method : {"POST", "PUT", "PATCH", "DELETE", "GET", "REPORT"}) {
    EXPECT_TRUE(client.send({.method = method, .url = server.url(), .body = binary}));
    EXPECT_TRUE(client.send({.method = method, .url = server.url()}));
    EXPECT_TRUE(client.send({.method = "HEAD", .url = server.url()}));
    expected.insert(expected.end(), {method + (" / " + binary), method + std::string{" /"}, "HEAD /"});
  }
  EXPECT_EQ(seen_by(server), expected);
  EXPECT_EQ(server.connections(), 1U);
}

TEST(CurlClient, SendsOnlyTheGivenHeadersAndItsOwnFraming) {
  ScriptedServer server{reply(200)};
  const std::string large(2 << 20, 'x');
  ASSERT_TRUE(client_of().post(
      server.url(), large,
      {{"X-Order", "7"}, {"X-Empty", ""}, {"content-length", "1"}, {"Transfer-Encoding", "chunked"}}));

  const Received request = server.requests().at(0);
  Texts sent;
  for (const auto& [name, value] : request.headers)
    sent.push_back(name == "Host" ? name : (name + '=').append(value));
  EXPECT_EQ(sent, (Texts{"Host", "X-Order=7", "X-Empty=", "Content-Length=2097152"}));
  EXPECT_TRUE(request.body == large);
}

TEST(CurlClient, ReturnsTheFinalHeadersUnfoldedAndWithoutTrailers) {
  ScriptedServer server{
      raw("HTTP/1.1 103 Early\r\nX-Early: 1\r\n\r\nHTTP/1.1 201 Made\r\nX-Long: one\r\n\t two\r\n"
          "Transfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nX-Late: 1\r\n\r\n")};
  const http::Reply made = client_of().get(server.url()).value();
  EXPECT_EQ(made.status, 201);
  EXPECT_EQ(made.body, "ok");
  EXPECT_EQ(made.headers.find("x-long"), "one two");
  EXPECT_FALSE(made.headers.find("X-Early") || made.headers.find("X-Late"));
}

TEST(CurlClient, RetriesBrokenReplies) {
  for (const char* broken :
       {"", "nonsense\r\n\r\n", "HTTP/1.1 200 OK\r\nX-Cut: of", "HTTP/1.1 100 Continue\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", "HTTP/1.1 200 OK\r\nX-Bell: \a\r\n\r\n"}) {
    ScriptedServer server{in_turn({raw(broken), reply(200, "whole")})};
    const http::Result result = client_of().get(server.url());
    ASSERT_TRUE(result) << broken;
    EXPECT_EQ(result->body, "whole") << broken;
    EXPECT_EQ(result.attempts(), 2) << broken;
  }
}

TEST(CurlClient, LimitsTheBodyWhetherOrNotItsLengthIsAnnounced) {
  ScriptedServer server{
      in_turn({reply(200, "12345"), reply(200, "123456"), raw("HTTP/1.1 200 OK\r\n\r\n123456")})};
  const curl::Client client = client_of(three_attempts(), {.max_reply_bytes = 5});
  EXPECT_EQ(client.get(server.url())->body, "12345");
  EXPECT_TRUE(failed_with(client.get(server.url()), "max_reply_bytes, 5"));
  EXPECT_TRUE(failed_with(client.get(server.url()), "max_reply_bytes, 5"));
  EXPECT_EQ(server.requests().size(), 3U);
}

TEST(CurlClient, LimitsTheHeaders) {
  std::string headers;
  for (int i = 0; i < 280; ++i) headers += "X-Filler: " + std::string(1000, 'x') + "\r\n";
  ScriptedServer server{reply(200, "", headers)};
  const http::Result result = client_of().get(server.url());
  EXPECT_TRUE(failed_with(result, "headers are longer"));
  EXPECT_EQ(result.attempts(), 1);
}

TEST(CurlClient, ABadUrlIsTheCallersMistake) {
  ScriptedServer server{reply(200)};
  const Pipeline pipeline = touchy();
  const std::string place = server.url().substr(std::string_view{"http://"}.size());
  for (const std::string& url : {std::string{}, place, "ftp://" + place, "gopher://" + place,
                                 server.url("/a b"), server.url("/\r\nX: 1"), server.url() + '\0'}) {
    const http::Result result = client_of(pipeline).get(url);
    ASSERT_FALSE(result) << url;
    EXPECT_EQ(result.attempts(), 1) << url;
    EXPECT_FALSE(result.error().may_have_run()) << url;
  }
  EXPECT_EQ(pipeline.breaker()->state(), State::closed);
  EXPECT_EQ(server.connections(), 0U);
}

TEST(CurlClient, RejectsImpossibleRequestsAndOptions) {
  const curl::Client client = client_of();
  EXPECT_THROW((void)client.send({.method = "GET / HTTP/1.1\r\n"}), std::invalid_argument);
  EXPECT_THROW((void)client.send({.method = "HEAD", .body = "x"}), std::invalid_argument);
  EXPECT_THROW((void)client.send({.body = "x"}, {}, {.upload = upload_of("y")}), std::invalid_argument);
  EXPECT_THROW((void)client.send({}, {}, {.upload = {.size = 1}}), std::invalid_argument);
  EXPECT_THROW(client_of(touchy(), {.max_idle_connections = 0}), std::invalid_argument);
  EXPECT_THROW(curl::ProtectedHandle(touchy(), nullptr), std::invalid_argument);
}

TEST(CurlClient, AnExceptionFromSetupPassesThroughUncounted) {
  const Pipeline pipeline = touchy();
  const curl::Client client{pipeline, {}, [](CURL* /*easy*/) { throw std::range_error{"no key"}; }};
  EXPECT_THROW((void)client.get(""), std::range_error);
  EXPECT_EQ(pipeline.breaker()->state(), State::closed);
}

TEST(CurlClient, ClosesTheLongestUnusedConnectionBeyondItsLimit) {
  ScriptedServer busy{reply(200)};
  ScriptedServer rare{reply(200)};
  ScriptedServer third{reply(200)};
  const curl::Client client = client_of(three_attempts(), {.max_idle_connections = 2});
  for (const ScriptedServer* server : {&busy, &rare, &busy, &third, &busy, &rare}) {
    EXPECT_TRUE(client.get(server->url()));
  }
  EXPECT_EQ(busy.connections(), 1U);
  EXPECT_EQ(rare.connections(), 2U);
}

TEST(CurlClient, ThreadsShareItsConnectionsAndGetTheirOwnReplies) {
  ScriptedServer server{
      [](const Received& request, const Socket& peer) { return reply(200, request.body)(request, peer); }};
  const curl::Client client = client_of();
  std::atomic<int> next{0};
  const auto post_many = [&] {
    for (int i = 0; i < 25; ++i) {
      const std::string mine = std::to_string(next++);
      EXPECT_EQ(client.post(server.url(), mine)->body, mine);
    }
  };
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) thread = std::thread{post_many};
  for (std::thread& thread : threads) thread.join();
  EXPECT_LE(server.connections(), 4U);
}

}  // namespace
}  // namespace ballast::test
