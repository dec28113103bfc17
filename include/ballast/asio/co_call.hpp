// Awaits work through a policy or a pipeline, from an `asio::awaitable`.
//
//   auto quote = co_await ballast::co_call(payments, [&]() -> asio::awaitable<Quote> {
//     co_return co_await fetch_quote(order);
//   });
//
// The work takes a `Context&` or nothing. A time limit, a lost hedge and the caller's cancellation reach it
// as Asio's terminal cancellation, and the call ends only when every attempt has, so work may borrow from its
// caller. A call's attempts never run on two threads at once. The awaitable owns the work, the options and
// the fallback, and may outlive the policy's handles.
//
// GCC 12 destroys twice what a lambda captures by value if the lambda is written inside a `co_await`
// expression. There, capture by reference, or give the lambda a name first.
#pragma once

#include <memory>
#include <utility>

#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "ballast/asio/braced_options.hpp"
#include "ballast/asio/operation.hpp"
#include "ballast/call/policy.hpp"

namespace ballast {

namespace detail {

/// Suspends until the driver has ended the call. It gives the driver away meanwhile, since the driver owns
/// the suspended caller.
boost::asio::awaitable<std::shared_ptr<AsioDriver>> run_to_end(std::shared_ptr<AsioDriver> driver);

// In a unity build, GCC 12 complains that this coroutine's frame holds the caller's lambda.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif
template <class Work, class Otherwise>
boost::asio::awaitable<AsyncResult<Work>> co_call(StateUse use, CallOptions options, Work work,
                                                  Otherwise fallback) {
  namespace net = boost::asio;
  using Operation = AsioOperation<Work>;
  std::shared_ptr<AsioDriver> driver;
  {
    // With no time limit and no rival, the first attempt can run in the caller's own thread of execution.
    const bool direct = HealthyCall::suits(use.state(), options) && use.state().stages().never_interrupts();
    HealthyCall begun{std::move(use)};
    if (direct && begun.admit(options)) [[likely]] {
      net::cancellation_state cancellation = co_await net::this_coro::cancellation_state;
      const net::cancellation_type before = cancellation.cancelled();
      const HangWatch watch = begun.watch_for_hang();

      Returned<AwaitedType<Work>> returned;
      try {
        if constexpr (std::is_void_v<AwaitedType<Work>>) {
          co_await invoke_work(work, begun.context());
          returned.keep();
        } else {
          returned.keep(co_await invoke_work(work, begun.context()));
        }
      } catch (...) {
        returned.keep_exception();
      }
      const Verdict verdict = verdict_of(returned);
      if (begun.finish(verdict)) [[likely]]
        co_return returned.value({.attempts = 1});

      cancellation = co_await net::this_coro::cancellation_state;  // the work may have replaced it
      driver = Operation::after_first(co_await net::this_coro::executor, begun, options, work, returned);
      driver->finish_first(begun, watch, verdict, cancellation.cancelled() != before);
    } else {
      driver = Operation::from_start(co_await net::this_coro::executor, begun, options, work);
    }
  }
  if (!driver->done()) driver = co_await run_to_end(std::move(driver));
  co_return static_cast<Operation&>(*driver).conclude(fallback);
}
#pragma GCC diagnostic pop

}  // namespace detail

template <detail::AnyOptions Options = detail::BracedOptions, detail::AnyWork Work,
          class Otherwise = detail::NoFallback>
[[nodiscard]] auto co_call(const Policy& policy, const Options& options, Work work, Otherwise fallback = {}) {
  return detail::co_call(detail::StateUse{detail::Access::state(policy)}, options, std::move(work),
                         std::move(fallback));
}

template <detail::AnyWork Work, class Otherwise = detail::NoFallback>
[[nodiscard]] auto co_call(const Policy& policy, Work work, Otherwise fallback = {}) {
  return ballast::co_call(policy, CallOptions{}, std::move(work), std::move(fallback));
}

}  // namespace ballast
