// Streamed uploads, and the sink that only the final reply reaches.
#include "calling.hpp"

namespace ballast::test {
namespace {

std::string kibibyte() {
  std::string text;
  for (int i = 1000; text.size() < 1024; ++i) text += std::to_string(i);
  return text;
}

http::Result put(const ScriptedServer& server, const curl::Upload& upload) {
  return client_of().send({.method = "PUT", .url = server.url()}, {}, {.upload = upload});
}

TEST(CurlUpload, AOneShotBodyIsNotRetried) {
  ScriptedServer server{in_turn({reply(503), reply(200)})};
  EXPECT_EQ(last_reply(put(server, {.read = upload_of(kibibyte()).read})).status, 503);
  EXPECT_EQ(seen_by(server), Texts{"PUT / " + kibibyte()});
}

TEST(CurlUpload, AReplayableBodyIsTheSameEachTime) {
  for (const bool sized : {true, false}) {
    ScriptedServer server{in_turn({reply(503), reply(200)})};
    curl::Upload upload = upload_of(kibibyte());
    if (!sized) upload.size.reset();
    EXPECT_TRUE(put(server, upload));
    EXPECT_EQ(seen_by(server), Texts(2, "PUT / " + kibibyte()));
    EXPECT_EQ(server.requests().at(1).headers.find("Content-Length").has_value(), sized);
  }
}

TEST(CurlUpload, AFailedRewindEndsTheCall) {
  ScriptedServer server{reply(503)};
  curl::Upload upload = upload_of("doc");
  upload.rewind = [] { return false; };
  const http::Result result = put(server, upload);
  EXPECT_TRUE(failed_with(result, "could not be rewound"));
  EXPECT_TRUE(result.error().may_have_run());
  EXPECT_EQ(seen_by(server), Texts{"PUT / doc"});
}

TEST(CurlUpload, ItsSizeIsHeldTo) {
  ScriptedServer server{reply(200)};
  EXPECT_TRUE(failed_with(put(server, {.read = upload_of("doc").read, .size = 9}), "after 3 of 9 bytes"));
  EXPECT_TRUE(put(server, {.read = upload_of("document").read, .size = 3}));
  EXPECT_EQ(seen_by(server), Texts{"PUT / doc"});
}

TEST(CurlSink, DiscardedRepliesNeverReachIt) {
  const std::string large(512 << 10, 'x');
  ScriptedServer server{
      in_turn({reply(503, "busy"), raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n"), reply(200, large)})};
  std::string output;
  const http::Result result =
      client_of(three_attempts(), {.max_reply_bytes = 100}).send({.url = server.url()}, {}, into(output));
  EXPECT_EQ(result.attempts(), 3);
  EXPECT_EQ(result->body, "");
  EXPECT_TRUE(output == large);
}

TEST(CurlSink, AnErrorPageGoesToTheReply) {
  ScriptedServer server{in_turn({reply(404, "none"), reply(503, "busy")})};
  std::string output;
  EXPECT_EQ(client_of().send({.url = server.url()}, {}, into(output))->body, "none");
  EXPECT_EQ(last_reply(client_of().send({.url = server.url()}, {}, into(output))).body, "busy");
  EXPECT_EQ(output, "");
}

TEST(CurlSink, NoLayerRetriesOnceItHasHadAByte) {
  ScriptedServer server{raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf")};
  std::string output;
  EXPECT_FALSE(client_of().send({.url = server.url()}, {}, into(output)));
  EXPECT_FALSE(three_attempts().call([&](Context& outer) {
    return client_of().send({.url = server.url()}, {.parent = &outer}, into(output));
  }));
  EXPECT_EQ(output, "halfhalf");
}

TEST(CurlSink, NorAfterATimeout) {
  ScriptedServer server{raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nh", true)};
  const ManualClock clock;
  const auto slow = [&](std::string_view /*part*/) {
    clock.advance(1s);
    return true;
  };
  const curl::Client client = client_of(Pipeline{{.retry = RetryOptions{}, .timeout = 1s}, clock});
  const http::Result result = client.send({.url = server.url()}, {}, {.sink = slow});
  EXPECT_EQ(result.error().kind(), ErrorKind::timed_out);
  EXPECT_EQ(result.attempts(), 1);
}

TEST(CurlStreams, TheirFailuresAreNotHeldAgainstTheServer) {
  ScriptedServer server{reply(200, "ok")};
  const Pipeline pipeline = touchy();
  const curl::Client client = client_of(pipeline);
  const http::Request request{.method = "PUT", .url = server.url()};
  const auto broken = [](auto /*bytes*/) -> bool { throw std::range_error{"disk"}; };
  EXPECT_TRUE(failed_with(client.send(request, {}, {.sink = [](auto) { return false; }}), "sink refused"));
  EXPECT_THROW((void)client.send(request, {}, {.sink = broken}), std::range_error);
  EXPECT_THROW((void)client.send(request, {}, {.upload = {.read = broken}}), std::range_error);
  EXPECT_EQ(pipeline.breaker()->state(), State::closed);
  EXPECT_EQ(client.send(request)->body, "ok");
}

}  // namespace
}  // namespace ballast::test
