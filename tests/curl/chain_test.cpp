// Three services that each allow three attempts, in front of a fourth that is down.
#include "calling.hpp"

namespace ballast::test {
namespace {

class Chain {
 public:
  Chain(const RetryOptions& retry, const curl::Options& options)
      : third_{relay(dead, retry, options)},
        second_{relay(third_, retry, options)},
        first_{relay(second_, retry, options)} {}

  void call(const http::Headers& headers = {}) const {
    EXPECT_EQ(last_reply(user_.send({.url = first_.url(), .headers = headers})).status, 503);
  }

  ScriptedServer dead{reply(503)};

 private:
  static ServerScript relay(const ScriptedServer& next, const RetryOptions& retry,
                            const curl::Options& options) {
    const ManualClock clock;
    return [clock, url = next.url(), client = client_of(Pipeline{{.retry = retry}, clock}, options)](
               const Received& request, const Socket& peer) {
      const Context incoming{http::incoming_context(request.headers), clock};
      return reply(client.get(url, {.parent = &incoming}) ? 200 : 503)(request, peer);
    };
  }

  ScriptedServer third_;
  ScriptedServer second_;
  ScriptedServer first_;
  curl::Client user_ = client_of(Pipeline{});
};

TEST(CurlChain, NaiveRetriesMultiplyTo27) {
  Chain chain{{.budget = NoBudget{}}, {}};
  chain.call();
  EXPECT_EQ(chain.dead.requests().size(), 27U);
}

TEST(CurlChain, DefaultBudgetsAllowAtMostAFifthMoreUnderLoad) {
  Chain chain{{}, {}};
  for (int i = 0; i < 200; ++i) chain.call();
  const std::size_t arrived = chain.dead.requests().size();
  RecordProperty("requests_for_200_calls", static_cast<int>(arrived));
  EXPECT_GT(arrived, 200U);
  EXPECT_LE(arrived, 240U);
}

TEST(CurlChain, TheHeaderLeavesRetryingToTheFirstService) {
  Chain chain{{.budget = NoBudget{}}, {.send_context = true}};
  chain.call();
  EXPECT_EQ(chain.dead.requests().size(), 3U);
}

TEST(CurlChain, TheTimeLeftTravelsToTheEnd) {
  Chain chain{{.backoff = Backoff::constant(1s)}, {.send_context = true}};
  chain.call({{std::string{http::timeout_header}, "5000"}});
  Texts times;
  for (const Received& request : chain.dead.requests()) {
    times.emplace_back(request.headers.find(http::timeout_header).value());
  }
  EXPECT_EQ(times, (Texts{"5000", "4000", "3000"}));
}

}  // namespace
}  // namespace ballast::test
