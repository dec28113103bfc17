// Unary calls over loopback through a pipeline, against the generated stub alone with the same deadline.
#include <ballast/grpc.hpp>
#include <cstdlib>
#include <future>

#include "service/server.hpp"
#include "support/comparison.hpp"

namespace {

using namespace std::chrono_literals;

constexpr auto quote = &shop::Prices::Stub::Quote;
constexpr std::chrono::seconds time_limit = 30s;

/// Both clients share one server and one connection. A request and its reply each have the given size.
class Rig {
 public:
  explicit Rig(std::size_t bytes) { item_.set_name(std::string(bytes, 'x')); }

  bool bare_blocking() {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + time_limit);
    shop::Price price;
    return stub_.Quote(&context, item_, &price).ok();
  }

  bool bare_callback() {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + time_limit);
    shop::Price price;
    const auto ok = std::make_shared<std::promise<bool>>();
    stub_.async()->Quote(&context, &item_, &price,
                         [ok](const grpc::Status& status) { ok->set_value(status.ok()); });
    return ok->get_future().get();
  }

  bool blocking() { return client_.call<quote>(item_).has_value(); }

  bool callback() {
    const auto ok = std::make_shared<std::promise<bool>>();
    client_.async_call<quote>(item_, [ok](const auto& price) { ok->set_value(price.has_value()); });
    return ok->get_future().get();
  }

 private:
  shop::Item item_;
  shop::Server server_{[](const shop::Arrival& arrival) {
    arrival.price->set_note(arrival.item.name());
    return grpc::Status::OK;
  }};
  ballast::grpc::Channel channel_ = shop::channel_to(server_.port());
  shop::Prices::Stub stub_{channel_.get()};
  ballast::grpc::Client client_{
      ballast::Pipeline{
          {.retry = ballast::RetryOptions{}, .breaker = ballast::BreakerOptions{}, .timeout = time_limit}},
      channel_};
};

void add_row(const bench::Row& row, Rig& rig, bool (Rig::*call)()) {
  bench::add(
      row, [&rig] { return &rig; },
      [call](Rig* subject, std::uint32_t) {
        if (!(subject->*call)()) std::abort();
      });
}

void add_rows(const std::string& size, Rig& rig) {
  const std::vector<bench::Target> within_five_percent{{1, 1.053}};
  const std::string blocking = "baseline: blocking stub, " + size;
  add_row({blocking}, rig, &Rig::bare_blocking);
  add_row({"call: retry + breaker + timeout, " + size, blocking, within_five_percent}, rig, &Rig::blocking);
  const std::string callback = "baseline: callback stub, " + size;
  add_row({callback}, rig, &Rig::bare_callback);
  add_row({"async_call: retry + breaker + timeout, " + size, callback, within_five_percent}, rig,
          &Rig::callback);
}

}  // namespace

void bench::register_all() {
  static Rig small{100};
  static Rig large{1'000'000};
  add_rows("100 B", small);
  add_rows("1 MB", large);
}
