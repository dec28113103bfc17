// Time limits and cancellation against a server that never answers.
#include "calling.hpp"

namespace ballast::test {
namespace {

TEST(CurlTime, LessThanAMillisecondIsStillALimit) {
  ScriptedServer server{hang()};
  const http::Result result = client_of(Pipeline{{.timeout = 300us}}).get(server.url());
  EXPECT_EQ(result.error().kind(), ErrorKind::timed_out);
}

TEST(CurlTime, ASpentDeadlineSendsNothing) {
  ScriptedServer server{reply(200)};
  const http::Result result = client_of().get(server.url(), {.deadline = 0s});
  EXPECT_EQ(result.error().kind(), ErrorKind::timed_out);
  EXPECT_FALSE(result.error().may_have_run());
  EXPECT_EQ(server.connections(), 0U);
}

TEST(CurlTime, CancellationDoesNotWaitForTheNextPoll) {
  constexpr std::size_t calls = 10;
  ScriptedServer server{hang()};
  const Pipeline pipeline = touchy();
  const curl::Client client = client_of(pipeline);
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t call = 1; call <= calls; ++call) {
    std::stop_source user;
    const Context request{{.stop = user.get_token()}};
    const std::jthread canceller{[&] {
      server.wait_for_requests(call);
      user.request_stop();
    }};
    const http::Result result = client.post(server.url(), "pay", {}, {.parent = &request});
    EXPECT_EQ(result.error().kind(), ErrorKind::cancelled);
    EXPECT_TRUE(result.error().may_have_run());
  }
  // Without the wake-up, each would take a second.
  EXPECT_LT(std::chrono::steady_clock::now() - start, calls * 400ms);
  EXPECT_EQ(pipeline.breaker()->state(), State::closed);
}

}  // namespace
}  // namespace ballast::test
