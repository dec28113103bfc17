// Four server processes take payments from retrying clients while replies are dropped, servers are killed and
// PostgreSQL crashes.
#include <ballast/curl.hpp>
#include <list>
#include <random>

#include "subjects.hpp"
#include "support/net/socket.hpp"

namespace ballast::test {
namespace {

class Crashes : public EachStore {
 protected:
  /// Returns once every payment has been acknowledged.
  Subject& pay(int payments, bool with_keys) {
    Subject& subject = make();
    const auto* file = dynamic_cast<const SqliteSubject*>(&subject);
    command_ = "exec '" PAYMENT_SERVER "' " + GetParam() + " '" +
               (file != nullptr ? file->path() : shared_postgres().connection()) + "'";
    for (Server& server : servers_) {
      server.socket.listen();
      restart(server);
    }
    std::list<std::jthread> clients;
    for (unsigned seed = 0; seed < 8; ++seed)
      clients.emplace_back([=, this] { run_client(seed, payments, with_keys); });

    std::mt19937 random{1};  // NOLINT(*-msc*): repeatable
    for (int round = 1; round < 40; ++round) {
      while (next_payment_ < payments * round / 40) std::this_thread::sleep_for(1ms);
      restart(servers_[random() % servers_.size()]);
      if (file == nullptr && with_keys && round % 15 == 0) {
        shared_postgres().crash();
        shared_postgres().start();
      }
    }
    return subject;
  }

  std::atomic<int> wrong_replies{0};

 private:
  struct Server {
    Socket socket = Socket::bound();
    std::optional<Process> process;
  };

  void restart(Server& server) { server.process.emplace(folder_, command_, server.socket.descriptor()); }

  void run_client(unsigned seed, int payments, bool with_keys) {
    const Pipeline pipeline{
        {.retry = RetryOptions{.backoff = {.initial = 5ms}, .budget = NoBudget{}}, .timeout = 20s}};
    const curl::Client client{
        pipeline, {}, [](CURL* handle) { curl_easy_setopt(handle, CURLOPT_PROXY, ""); }};
    std::mt19937 random{seed};
    for (int payment = next_payment_++; payment < payments; payment = next_payment_++) {
      const std::string body = std::to_string(payment);
      const http::Headers key = with_keys ? http::Headers{{"Idempotency-Key", body}} : http::Headers{};
      const auto send = [&] {
        return client.post(loopback_url(servers_[random() % servers_.size()].socket.port()), body, key,
                           {.idempotent = true});
      };
      http::Result reply = send();
      while (!reply) reply = send();
      if (reply->status != 201 || reply->body != body) ++wrong_replies;
    }
  }

  ScratchFolder folder_;
  std::string command_;
  std::array<Server, 4> servers_;
  std::atomic<int> next_payment_{0};
};
INSTANTIATE_TEST_SUITE_P(Databases, Crashes, testing::Values("sqlite", "postgres"), store_name);

TEST_P(Crashes, WithKeysTheLedgerHoldsEveryPaymentExactlyOnce) {
  Subject& subject = pay(PAYMENTS, true);
  EXPECT_EQ(wrong_replies, 0);
  EXPECT_EQ(subject.execute("SELECT count(DISTINCT payment) FROM ledger"), PAYMENTS);
  EXPECT_EQ(subject.charges(), PAYMENTS);
}

TEST_P(Crashes, WithoutKeysSomeAreChargedTwice) {
  Subject& subject = pay(200, false);
  EXPECT_EQ(subject.execute("SELECT count(DISTINCT payment) FROM ledger"), 200);
  EXPECT_GT(subject.charges(), 200);
}

}  // namespace
}  // namespace ballast::test
