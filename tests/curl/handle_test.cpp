// What a user's easy handle keeps and what it loses.
#include "calling.hpp"

namespace ballast::test {
namespace {

class CurlHandle : public testing::Test {
 protected:
  curl::Easy easy = direct_easy();
  curl::ProtectedHandle handle{three_attempts(), easy.get()};
};

TEST_F(CurlHandle, KeepsItsProxyAndCredentialsForEveryAttempt) {
  ScriptedServer proxy{in_turn({reply(503), reply(200)})};
  const Socket behind = Socket::bound();
  set(easy.get(), CURLOPT_PROXY, proxy.url().c_str());
  set(easy.get(), CURLOPT_USERPWD, "a:b");
  EXPECT_TRUE(handle.send({.url = loopback_url(behind.port())}));
  EXPECT_EQ(seen_by(proxy), Texts(2, "GET " + loopback_url(behind.port())));
  for (const Received& request : proxy.requests())
    EXPECT_EQ(request.headers.find("Authorization"), "Basic YTpi");
  EXPECT_EQ(proxy.connections(), 1U);
}

TEST_F(CurlHandle, SendsTheRequestWhateverItHeldBefore) {
  ScriptedServer server{reply(404, "none")};
  const curl::List stale{curl_slist_append(nullptr, "X-Stale: 1")};
  for (const CURLoption option : {CURLOPT_POST, CURLOPT_UPLOAD, CURLOPT_NOBODY, CURLOPT_FAILONERROR,
                                  CURLOPT_HEADER, CURLOPT_CONNECT_ONLY, CURLOPT_RESUME_FROM}) {
    set(easy.get(), CURLOPT_URL, server.url("/stale").c_str());
    set(easy.get(), CURLOPT_REQUEST_TARGET, "/stale");
    set(easy.get(), CURLOPT_COPYPOSTFIELDS, "pay");
    set(easy.get(), CURLOPT_CUSTOMREQUEST, "PATCH");
    set(easy.get(), CURLOPT_HTTPHEADER, stale.get());
    set(easy.get(), option, 1L);
    EXPECT_EQ(handle.send({.url = server.url()})->body, "none") << option;
  }
  EXPECT_EQ(seen_by(server), Texts(7, "GET /"));
  for (const Received& request : server.requests()) EXPECT_FALSE(request.headers.find("X-Stale"));
}

TEST_F(CurlHandle, CanBePerformedAfterwards) {
  ScriptedServer server{in_turn({reply(201), reply(204)})};
  set(easy.get(), CURLOPT_USERAGENT, "shop");
  ASSERT_TRUE(
      handle.send({.method = "PATCH", .url = server.url(), .headers = {{"X-Once", "1"}}, .body = "doc"}));
  long status = 0;
  curl_easy_getinfo(easy.get(), CURLINFO_RESPONSE_CODE, &status);
  EXPECT_EQ(status, 201);

  EXPECT_EQ(curl_easy_perform(easy.get()), CURLE_OK);
  EXPECT_TRUE(handle.send({.url = server.url()}));
  EXPECT_EQ(seen_by(server), (Texts{"PATCH / doc", "GET /", "GET /"}));
  EXPECT_FALSE(server.requests().at(1).headers.find("X-Once"));
  EXPECT_EQ(server.requests().at(1).headers.find("User-Agent"), "shop");
}

TEST_F(CurlHandle, KeepsItsOwnTimeout) {
  ScriptedServer server{hang()};
  set(easy.get(), CURLOPT_TIMEOUT_MS, 10L);
  const http::Result result = handle.send({.url = server.url()});
  EXPECT_EQ(result.error().kind(), ErrorKind::failed);
  EXPECT_EQ(result.attempts(), 3);
}

TEST_F(CurlHandle, KeepsItsBanOnPlainHttp) {
  ScriptedServer server{reply(200)};
  set(easy.get(), CURLOPT_PROTOCOLS_STR, "https");
  EXPECT_EQ(handle.send({.url = server.url()}).error().stop_reason(), StopReason::not_retryable);
  EXPECT_EQ(server.connections(), 0U);
}

TEST_F(CurlHandle, RefusesASecondTransferAndFinishesTheFirst) {
  ScriptedServer server{reply(200, "ok")};
  bool refused = false;
  const auto sink = [&](std::string_view /*part*/) {
    try {
      (void)handle.send({.url = server.url()});
    } catch (const std::logic_error&) {
      refused = true;
    }
    return true;
  };
  EXPECT_TRUE(handle.send({.url = server.url()}, {}, {.sink = sink}));
  EXPECT_TRUE(refused);
}

}  // namespace
}  // namespace ballast::test
