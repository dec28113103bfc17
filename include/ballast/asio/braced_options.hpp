// Internal: `CallOptions` as they are written in braces among a call's arguments.
//
// Inside a `co_await` expression, GCC 12 destroys the members of a temporary aggregate twice. This one only
// borrows its stop token, so it has nothing to destroy and `co_await co_call(p, {.stop = token}, work)` is
// safe.
#pragma once

#include <concepts>
#include <optional>
#include <stop_token>
#include <type_traits>

#include "ballast/call/call_options.hpp"

namespace ballast::detail {

class BorrowedStop {
 public:
  BorrowedStop() = default;
  BorrowedStop(const std::stop_token& token) noexcept : token_{&token} {}  // NOLINT(*-explicit-*)

  [[nodiscard]] std::stop_token copy() const noexcept {
    return token_ != nullptr ? *token_ : std::stop_token{};
  }

 private:
  const std::stop_token* token_ = nullptr;
};

struct BracedOptions {
  const Context* parent = nullptr;
  std::optional<Duration> deadline{};
  BorrowedStop stop{};
  std::optional<bool> idempotent{};
  bool repeatable = true;

  operator CallOptions() const noexcept {  // NOLINT(*-explicit-*)
    return {parent, deadline, stop.copy(), idempotent, repeatable};
  }
};

static_assert(std::is_trivially_destructible_v<BracedOptions>);

/// Braces deduce no type, so a parameter of this kind defaults to `BracedOptions`.
template <class Options>
concept AnyOptions = std::convertible_to<const Options&, CallOptions>;

}  // namespace ballast::detail
