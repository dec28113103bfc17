// A lost POST arrives once, by the server's own count, and redirects and challenges still work.
#include "calling.hpp"

namespace ballast::test {
namespace {

class CurlResend : public testing::Test {
 protected:
  CurlResend() {
    set(easy.get(), CURLOPT_FOLLOWLOCATION, 1L);
    set(easy.get(), CURLOPT_HTTPAUTH, CURLAUTH_ANY);
    set(easy.get(), CURLOPT_USERPWD, "shop:secret");
  }

  http::Result pay(const std::string& url) {
    return handle.send({.method = "POST", .url = url, .body = "pay"});
  }
  void open_connection(const std::string& url) { ASSERT_TRUE(handle.send({.url = url})); }

  static void expect_lost(const http::Result& result) {
    ASSERT_FALSE(result);
    EXPECT_TRUE(result.error().may_have_run());
    EXPECT_EQ(result.error().stop_reason(), StopReason::unsafe_to_repeat);
    EXPECT_EQ(result.attempts(), 1);
  }
  static ServerScript redirect(int status, const std::string& place = "/next") {
    return reply(status, "moved", "Location: " + place + "\r\n");
  }
  static ServerScript challenge() {
    return reply(401, "who?", "WWW-Authenticate: Digest realm=\"r\", nonce=\"n\"\r\n");
  }

  curl::Easy easy = direct_easy();
  curl::ProtectedHandle handle{three_attempts(), easy.get()};
};

TEST_F(CurlResend, LibcurlAloneSendsALostPostTwice) {
  ScriptedServer server{in_turn({reply(200), drop(), reply(200)})};
  set(easy.get(), CURLOPT_URL, server.url().c_str());
  ASSERT_EQ(curl_easy_perform(easy.get()), CURLE_OK);
  set(easy.get(), CURLOPT_POSTFIELDS, "pay");
  EXPECT_EQ(curl_easy_perform(easy.get()), CURLE_OK);
  EXPECT_EQ(seen_by(server), (Texts{"GET /", "POST / pay", "POST / pay"}));
}

TEST_F(CurlResend, NotOnAFreshConnection) {
  ScriptedServer server{in_turn({drop(), reply(200)})};
  expect_lost(pay(server.url()));
  EXPECT_EQ(seen_by(server), Texts{"POST / pay"});
}

TEST_F(CurlResend, NotOnAReusedConnection) {
  ScriptedServer server{in_turn({reply(200), drop(), reply(200)})};
  open_connection(server.url());
  const http::Result result = pay(server.url());
  expect_lost(result);
  EXPECT_TRUE(failed_with(result, "lost after the request was sent"));
  EXPECT_TRUE(pay(server.url("/later")));
  EXPECT_EQ(seen_by(server), (Texts{"GET /", "POST / pay", "POST /later pay"}));
  EXPECT_EQ(server.requests().at(1).connection, 0U);
}

TEST_F(CurlResend, NotThroughAProxysTunnel) {
  // After CONNECT, the proxy plays the server too.
  ScriptedServer proxy{in_turn({reply(200), reply(200), drop(), reply(200)})};
  set(easy.get(), CURLOPT_PROXY, proxy.url().c_str());
  set(easy.get(), CURLOPT_HTTPPROXYTUNNEL, 1L);
  const Socket behind = Socket::bound();
  open_connection(loopback_url(behind.port()));
  expect_lost(pay(loopback_url(behind.port())));
  const std::string connect = "CONNECT 127.0.0.1:" + std::to_string(behind.port());
  EXPECT_EQ(seen_by(proxy), (Texts{connect, "GET /", "POST / pay", connect}));
}

TEST_F(CurlResend, NotAfterARedirectOrAChallenge) {
  for (const ServerScript& answer : {redirect(307), challenge()}) {
    ScriptedServer server{in_turn({answer, drop(), reply(200)})};
    expect_lost(pay(server.url()));
    EXPECT_EQ(server.requests().size(), 2U);
  }
}

TEST_F(CurlResend, CouldNotConnectAfterSendingIsNotNeverSent) {
  ScriptedServer server{[&server](const Received& request, const Socket& peer) {
    if (request.number == 0) return reply(200)(request, peer);
    server.stop_listening();
    return false;
  }};
  open_connection(server.url());
  const http::Result result = pay(server.url());
  expect_lost(result);
  EXPECT_TRUE(failed_with(result, "connect"));
}

TEST_F(CurlResend, CouldNotConnectAfterARedirectIsNotNeverSent) {
  const Socket closed = Socket::bound();
  ScriptedServer server{redirect(303, loopback_url(closed.port()))};
  expect_lost(pay(server.url()));
  EXPECT_EQ(seen_by(server), Texts{"POST / pay"});
}

TEST_F(CurlResend, APostThatNeverLeftIsRetried) {
  const Socket closed = Socket::bound();
  const http::Result result = pay(loopback_url(closed.port()));
  EXPECT_EQ(result.attempts(), 3);
  EXPECT_FALSE(result.error().may_have_run());
}

TEST_F(CurlResend, ASafeRequestIsResentWholeWithinItsAttempt) {
  ScriptedServer server{in_turn({reply(200), drop(), reply(200)})};
  open_connection(server.url());
  EXPECT_EQ(handle.send({.method = "PUT", .url = server.url(), .body = "doc"}).attempts(), 1);
  EXPECT_EQ(seen_by(server), (Texts{"GET /", "PUT / doc", "PUT / doc"}));
}

TEST_F(CurlResend, SoIsTheGetThatFollowsAPost) {
  ScriptedServer server{in_turn({redirect(303), drop(), reply(200)})};
  EXPECT_TRUE(pay(server.url()));
  EXPECT_EQ(seen_by(server), (Texts{"POST / pay", "GET /next", "GET /next"}));
}

TEST_F(CurlResend, RedirectsKeepOrDropTheBodyAsHttpSays) {
  struct Case {
    const char* method;
    int status;
    const char* second;
  };
  for (const Case& row : {Case{"POST", 307, "POST /next doc"}, Case{"POST", 302, "GET /next"},
                          Case{"PUT", 301, "PUT /next doc"}, Case{"PATCH", 302, "PATCH /next doc"},
                          Case{"PATCH", 303, "GET /next"}, Case{"DELETE", 303, "GET /next"}}) {
    ScriptedServer server{in_turn({redirect(row.status), reply(200, "there")})};
    const http::Reply last = handle.send({.method = row.method, .url = server.url(), .body = "doc"}).value();
    EXPECT_EQ(last.body, "there");
    EXPECT_FALSE(last.headers.find("Location"));
    EXPECT_EQ(seen_by(server), (Texts{std::string{row.method} + " / doc", row.second}));
  }
}

TEST_F(CurlResend, ARedirectToAnotherProtocolIsReturnedAndNotFollowed) {
  ScriptedServer other{drop()};
  ScriptedServer server{redirect(302, "ftp" + other.url().substr(std::string_view{"http"}.size()))};
  EXPECT_EQ(handle.send({.url = server.url()})->status, 302);
  EXPECT_EQ(other.connections(), 0U);
}

TEST_F(CurlResend, AChallengeIsAnsweredWithTheWholeStreamedBody) {
  ScriptedServer server{in_turn({challenge(), reply(200, "paid")})};
  std::string output;
  curl::Streams streams = into(output);
  streams.upload = upload_of("pay");
  EXPECT_TRUE(handle.send({.method = "POST", .url = server.url()}, {}, streams));
  EXPECT_EQ(output, "paid");
  EXPECT_EQ(seen_by(server), Texts(2, "POST / pay"));
  EXPECT_TRUE(server.requests().at(1).headers.find("Authorization").value().starts_with("Digest"));
}

TEST_F(CurlResend, AOneShotBodyIsNeverSentAgainEmpty) {
  for (const ServerScript& answer : {drop(), redirect(307)}) {
    ScriptedServer server{in_turn({reply(200), answer, reply(200)})};
    open_connection(server.url());
    EXPECT_FALSE(
        handle.send({.method = "PUT", .url = server.url()}, {}, {.upload = {.read = upload_of("doc").read}}));
    EXPECT_EQ(seen_by(server), (Texts{"GET /", "PUT / doc"}));
  }
}

}  // namespace
}  // namespace ballast::test
