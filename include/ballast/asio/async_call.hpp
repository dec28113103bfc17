// Runs asynchronous work through a policy or a pipeline, and completes any Asio completion token.
//
//   ballast::async_call(executor, payments, [order] { return fetch_quote(order); },
//                       [](std::exception_ptr thrown, ballast::Result<Quote> quote) { reply(quote); });
//
// The signature is `void(std::exception_ptr, Result)`. The pointer holds what `co_call` would throw, and the
// result is then an error. Attempts run on a strand of `executor`, and the handler on its own executor, never
// from inside this function. The operation owns its arguments. The rest is as for `co_call`.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include <boost/asio/async_result.hpp>

#include "ballast/asio/completion.hpp"
#include "ballast/asio/operation.hpp"
#include "ballast/call/policy.hpp"

namespace ballast {

namespace detail {

template <class Work, class Otherwise>
struct AsyncCall {
  using Result = AsyncResult<Work>;

  template <class Handler>
  void operator()(Handler&& handler, const boost::asio::any_io_executor& executor, const Policy& policy,
                  const CallOptions& options) && {
    auto completion = std::make_unique<CompletionOf<std::decay_t<Handler>, AsyncCall>>(
        executor, std::forward<Handler>(handler), std::move(*this));
    HealthyCall begun{StateUse{Access::state(policy)}};
    const auto driver = AsioOperation<Work>::from_start(executor, begun, options, completion->finish.work);
    driver->start(std::move(completion));
  }

  template <class Completion>
  static void run(std::unique_ptr<Completion> completion, std::shared_ptr<AsioDriver> driver) {
    auto& operation = static_cast<AsioOperation<Work>&>(*driver);
    Ending ending = Access::ending(operation.call());
    const Name policy = *Access::policy(operation.call());
    std::exception_ptr thrown;
    std::optional<Result> result;
    try {
      result.emplace(operation.conclude(completion->finish.fallback));
    } catch (...) {
      thrown = std::current_exception();
      ending.verdict.is_error = true;
      result.emplace(make_error<Result>(ending, policy, thrown));
    }
    auto handler = std::move(completion->handler);
    driver.reset();
    completion.reset();
    std::move(handler)(std::move(thrown), std::move(*result));
  }

  Work work;
  Otherwise fallback;
};

}  // namespace detail

template <detail::AnyWork Work, class Otherwise, class Token>
auto async_call(const boost::asio::any_io_executor& executor, const Policy& policy,
                const CallOptions& options, Work work, Otherwise fallback, Token&& token) {
  return boost::asio::async_initiate<Token, void(std::exception_ptr, detail::AsyncResult<Work>)>(
      detail::AsyncCall<Work, Otherwise>{std::move(work), std::move(fallback)}, token, executor, policy,
      options);
}

template <detail::AnyWork Work, class Token>
auto async_call(const boost::asio::any_io_executor& executor, const Policy& policy,
                const CallOptions& options, Work work, Token&& token) {
  return async_call(executor, policy, options, std::move(work), detail::NoFallback{},
                    std::forward<Token>(token));
}

template <detail::AnyWork Work, class Token>
auto async_call(const boost::asio::any_io_executor& executor, const Policy& policy, Work work,
                Token&& token) {
  return async_call(executor, policy, CallOptions{}, std::move(work), std::forward<Token>(token));
}

}  // namespace ballast
