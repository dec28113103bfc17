// An event loop on a manual clock, and one type of work, so that the driver's templates are compiled once.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

#include "ballast/asio.hpp"
#include "support/work.hpp"

namespace ballast::test {

namespace net = boost::asio;

using AsyncWork = std::function<net::awaitable<Reply>(Context&)>;
using Done = std::function<void(std::exception_ptr, std::optional<Answer>)>;

/// A coroutine that nothing can cancel runs its first attempt without the driver.
enum class Entry : std::uint8_t { co_call, uncancellable_co_call, async_call };

// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine must own its arguments
inline net::awaitable<std::optional<Answer>> await_answer(net::awaitable<Answer> call) {
  co_return co_await std::move(call);
}

inline void launch(Entry entry, const net::any_io_executor& executor, const Policy& policy, AsyncWork work,
                   const CallOptions& options, net::cancellation_slot slot, Done done) {
  if (entry == Entry::uncancellable_co_call) slot = {};
  auto token = net::bind_cancellation_slot(slot, std::move(done));
  if (entry == Entry::async_call) {
    async_call(executor, policy, options, std::move(work), std::move(token));
  } else {
    net::co_spawn(executor, await_answer(co_call(policy, options, std::move(work))), std::move(token));
  }
}

/// What a dependency does with one request.
struct Act {
  Duration takes{};
  Verdict verdict{};
  Duration cleanup{};  ///< how long it takes to end once interrupted
};

/// Performs each act in turn, then repeats the last. A reply's body is its number, from 1.
class Dependency {
 public:
  Dependency(Clock clock, std::vector<Act> acts) : clock_{std::move(clock)}, acts_{std::move(acts)} {}

  [[nodiscard]] AsyncWork work() {
    return [this](Context& /*context*/) { return serve(); };
  }

  /// The same for the blocking driver, on a clock that sleeping advances.
  [[nodiscard]] Work blocking_work(const ManualClock& clock) {
    return [this, clock](Context& context) {
      const Act act = next_act();
      if (context.remaining() < act.takes.get()) {
        hang(clock)(context);
        throw boost::system::system_error{net::error::operation_aborted};
      }
      clock.advance(act.takes);
      return Reply{act.verdict, static_cast<int>(starts.size())};
    };
  }

  Millis starts;
  std::vector<int> interrupted;  ///< request numbers
  int running = 0;

 private:
  struct Running {
    explicit Running(int& counter) : count{++counter} {}
    ~Running() { --count; }
    int& count;
  };

  Act next_act() {
    starts.push_back(millis(clock_));
    return acts_[std::min(starts.size(), acts_.size()) - 1];
  }

  net::awaitable<Reply> serve() {
    const Running counted{running};
    const Act act = next_act();
    const int number = static_cast<int>(starts.size());
    std::exception_ptr aborted;
    try {
      if (act.takes > Duration{}) co_await co_sleep(clock_, act.takes);
      co_return Reply{act.verdict, number};
    } catch (const boost::system::system_error& error) {
      EXPECT_EQ(error.code(), net::error::operation_aborted);
      aborted = std::current_exception();
    }
    interrupted.push_back(number);
    co_await net::this_coro::throw_if_cancelled(false);
    if (act.cleanup > Duration{}) co_await co_sleep(clock_, act.cleanup);
    std::rethrow_exception(aborted);
  }

  Clock clock_;
  std::vector<Act> acts_;
};

/// A call that has been started.
struct Pending {
  [[nodiscard]] bool done() const { return ended_at.has_value(); }
  [[nodiscard]] std::optional<Stopped> error() const { return stopped(answer.value()); }
  [[nodiscard]] int body() const { return answer.value()->body; }

  net::cancellation_signal signal;
  std::optional<Answer> answer;
  std::exception_ptr thrown;
  std::optional<std::int64_t> ended_at;
};

class Loop {
 public:
  Dependency& dependency(std::vector<Act> acts) { return dependencies_.emplace_back(clock, std::move(acts)); }

  /// Takes the call as far as it goes without time passing.
  Pending& start_by(Entry entry, const Policy& policy, AsyncWork work, const CallOptions& options = {}) {
    Pending& pending = calls_.emplace_back();
    launch(entry, executor(), policy, std::move(work), options, pending.signal.slot(),
           [this, &pending](std::exception_ptr thrown, std::optional<Answer> answer) {
             EXPECT_FALSE(pending.done()) << "completed twice";
             pending.ended_at = millis(clock);
             pending.thrown = std::move(thrown);
             pending.answer = std::move(answer);
           });
    poll();
    return pending;
  }

  void poll() {
    io->restart();
    io->poll();
  }

  /// Every wait in these tests is a multiple of the step.
  void pass(std::chrono::milliseconds length) {
    for (constexpr auto step = 5ms; length > 0ms; length -= step) {
      clock.advance(std::min(length, step));
      poll();
    }
  }

  /// No timer, alarm or coroutine is left.
  [[nodiscard]] bool idle() {
    poll();
    return io->stopped() && clock.sleepers() == 0;
  }

  [[nodiscard]] net::any_io_executor executor() { return io->get_executor(); }

 private:
  std::deque<Dependency> dependencies_;
  std::deque<Pending> calls_;

 public:
  ManualClock clock{ManualClock::Sleep::holds};
  std::optional<net::io_context> io{std::in_place};  ///< last, since its calls refer to the rest
};

/// Runs each test through `co_call` and through `async_call`.
class EitherEntry : public testing::TestWithParam<Entry>, public Loop {
 public:
  Pending& start(const Policy& policy, AsyncWork work, const CallOptions& options = {}) {
    return start_by(GetParam(), policy, std::move(work), options);
  }
};

inline std::string name_of(Entry entry) {
  if (entry == Entry::uncancellable_co_call) return "uncancellable_co_call";
  return entry == Entry::co_call ? "co_call" : "async_call";
}
inline std::string entry_name(const testing::TestParamInfo<Entry>& info) { return name_of(info.param); }
inline auto both_entries() { return testing::Values(Entry::co_call, Entry::async_call); }

}  // namespace ballast::test
