// What a pipeline adds to a `co_await`, and what a suspended call holds.
#include <ballast/asio.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/redirect_error.hpp>
#include <cstdlib>

#include "support/comparison.hpp"

namespace {

namespace net = boost::asio;
using namespace ballast;
using namespace std::chrono_literals;

constexpr int most_suspended = 100'000;

void rethrow(const std::exception_ptr& thrown) {
  if (thrown) std::rethrow_exception(thrown);
}

Pipeline make_pipeline(std::optional<Duration> timeout) {
  return Pipeline{{.retry = {},
                   .breaker = BreakerOptions{.trip = FailureRate{}},
                   .bulkhead = BulkheadOptions{.max_concurrent = most_suspended},
                   .timeout = timeout}};
}

[[gnu::noinline]] net::awaitable<int> ready() { co_return 1; }

[[gnu::noinline]] net::awaitable<int> passed_on() { co_return co_await ready(); }

template <class Make>
net::awaitable<void> await_each(benchmark::State& state, Make make) {
  for ([[maybe_unused]] auto iteration : state) {
    auto result = co_await make();
    benchmark::DoNotOptimize(result);
  }
}

template <class Make>
void add_ready_row(const bench::Row& row, const Make& make) {
  bench::add(row, [make](benchmark::State& state) {
    net::io_context io{1};
    net::co_spawn(io, await_each(state, make), rethrow);
    bench::count_allocations(state, [&] { io.run(); });
  });
}

/// Calls that all wait on one timer until `release`.
class Crowd {
 public:
  /// Without a pipeline, the work is awaited bare.
  Crowd(const Pipeline* pipeline, int count) {
    for (int started = 0; started < count; ++started)
      net::co_spawn(io_, pipeline != nullptr ? guarded(*pipeline) : bare(), rethrow);
    io_.poll();
    if (waiting_ != count) std::abort();
  }

  void release() {
    gate_.cancel();
    io_.run();
    if (waiting_ != 0) std::abort();
  }

 private:
  net::awaitable<int> work() {
    ++waiting_;
    boost::system::error_code released;
    co_await gate_.async_wait(net::redirect_error(net::use_awaitable, released));
    co_return 1;
  }

  net::awaitable<void> bare() {
    const int done = co_await work();
    waiting_ -= done;
  }
  net::awaitable<void> guarded(const Pipeline& pipeline) {
    const Result<int> done = co_await co_call(pipeline, [this] { return work(); });
    waiting_ -= *done;
  }

  net::io_context io_{1};
  net::steady_timer gate_{io_, net::steady_timer::time_point::max()};
  int waiting_ = 0;
};

double crowd_bytes(const Pipeline* pipeline) {
  const std::int64_t before = bench::allocations().live_bytes;
  Crowd crowd{pipeline, most_suspended};
  const std::int64_t held = bench::allocations().live_bytes - before;
  crowd.release();
  return static_cast<double>(held) / most_suspended;
}

void add_crowd_row(const bench::Row& row, const std::optional<Pipeline>& pipeline, int count) {
  bench::add(row, [pipeline, count](benchmark::State& state) {
    bench::count_allocations(state, [&] {
      while (state.KeepRunningBatch(count)) Crowd{pipeline ? &*pipeline : nullptr, count}.release();
    });
  });
}

}  // namespace

void bench::register_all() {
  const Pipeline plain = make_pipeline({});
  const Pipeline timed = make_pipeline(1h);

  constexpr const char* bare = "baseline: bare co_await of ready work";
  add_ready_row({bare}, [] { return ready(); });
  add_ready_row({"through one more coroutine that does nothing", bare}, [] { return passed_on(); });
  add_ready_row({"co_call: retry + breaker + bulkhead", bare, {{1, 3}}},
                [plain] { return co_call(plain, ready); });
  add_ready_row({"co_call: the same with a timeout", bare}, [timed] { return co_call(timed, ready); });

  const std::pair<const char*, std::optional<Pipeline>> crowds[] = {// NOLINT(*-c-arrays)
                                                                    {"bare", std::nullopt},
                                                                    {"retry + breaker + bulkhead", plain},
                                                                    {"the same with a timeout", timed}};
  for (const auto& [name, pipeline] : crowds) {
    const std::string smaller = std::string{"10,000 suspended: "} + name;
    add_crowd_row({smaller}, pipeline, most_suspended / 10);
    add_crowd_row({std::string{"100,000 suspended: "} + name, smaller}, pipeline, most_suspended);
  }

  facts().push_back({"bytes added to a suspended call: retry + breaker + bulkhead",
                     [plain] { return crowd_bytes(&plain) - crowd_bytes(nullptr); }, 1024});
  facts().push_back({"bytes added to a suspended call: the same with a timeout",
                     [timed] { return crowd_bytes(&timed) - crowd_bytes(nullptr); }});
}
