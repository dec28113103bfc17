// What a call returns: the work's value, or an error. A refusal is a value, never a throw.
//
//   auto quote = payments.call(fetch);
//   if (quote) use(*quote);
//   else log(quote.error().message());
//
// A result owns its contents and refers to no policy. It is as thread-safe as its value.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <variant>

#include "ballast/outcome/error.hpp"
#include "ballast/state/access.hpp"

namespace ballast {

namespace detail {

struct Nothing {};

template <class T>
using Stored = std::conditional_t<std::is_void_v<T>, Nothing, T>;

/// What a result says about the way to its value or error.
struct Progress {
  int attempts = 0;
  Outcome outcome = Outcome::success;  // for a call around this one
  bool late = false;
  bool from_fallback = false;
  bool unused = false;  // without padding it is written in one store, which a later load need not wait for
};

[[noreturn]] void throw_not_an_error();

}  // namespace detail

/// `T` is the work's value and `Cause` the type of the errors that it returns, if it returns any.
template <class T, class Cause = void>
class [[nodiscard]] Result {
 public:
  using value_type = T;
  using error_type = std::conditional_t<std::is_void_v<Cause>, Error, ErrorWith<detail::Stored<Cause>>>;

  /// Work may return `Result<bool>` and the like to say that any value is a success.
  Result(detail::Stored<T> value)  // NOLINT(*-explicit-*)
      : content_{std::in_place_index<0>, std::move(value)} {}

  [[nodiscard]] bool has_value() const noexcept { return content_.index() == 0; }
  explicit operator bool() const noexcept { return has_value(); }

  /// The value. Without one, throws the exception for the error's kind; so do `*` and `->`.
  decltype(auto) value() & { return get(*this); }
  decltype(auto) value() const& { return get(*this); }  // NOLINT(modernize-use-nodiscard)
  T value() && {
    if constexpr (std::is_void_v<T>) {
      get(*this);
    } else {
      return std::move(get(*this));
    }
  }

  decltype(auto) operator*() & { return value(); }
  decltype(auto) operator*() const& { return value(); }
  T operator*() && { return std::move(*this).value(); }
  T* operator->() { return std::addressof(value()); }
  const T* operator->() const { return std::addressof(value()); }

  template <class Other>
  [[nodiscard]] T value_or(Other&& other) const& {
    return has_value() ? value() : static_cast<T>(std::forward<Other>(other));
  }
  template <class Other>
  [[nodiscard]] T value_or(Other&& other) && {
    return has_value() ? std::move(*this).value() : static_cast<T>(std::forward<Other>(other));
  }

  /// The error. Throws `std::logic_error` if there is a value.
  [[nodiscard]] error_type& error() & { return get_error(*this); }
  [[nodiscard]] const error_type& error() const& { return get_error(*this); }
  [[nodiscard]] error_type error() && { return std::move(get_error(*this)); }

  /// How many times the work was started.
  [[nodiscard]] int attempts() const noexcept { return progress_.attempts; }

  /// The work finished after its time limit without giving up.
  [[nodiscard]] bool late() const noexcept { return progress_.late; }

  /// The value came from the fallback.
  [[nodiscard]] bool from_fallback() const noexcept { return progress_.from_fallback; }

 private:
  friend struct detail::Access;

  template <std::size_t index, class... Args>
  Result(detail::Progress progress, std::in_place_index_t<index> which, Args&&... args)
      : content_{which, std::forward<Args>(args)...}, progress_{progress} {}

  template <class Self>
  static decltype(auto) get(Self& self) {
    if (!self.has_value()) [[unlikely]]
      self.error().raise();
    if constexpr (!std::is_void_v<T>) return std::get<0>(self.content_);
  }

  template <class Self>
  static auto& get_error(Self& self) {
    if (self.has_value()) [[unlikely]]
      detail::throw_not_an_error();
    return std::get<1>(self.content_);
  }

  std::variant<detail::Stored<T>, error_type> content_;
  detail::Progress progress_;
};

namespace detail {

template <class R, class... Args>
R make_value(Progress progress, Args&&... args) {
  return Access::make<R>(progress, std::in_place_index<0>, std::forward<Args>(args)...);
}

/// An error without a cause.
template <class R>
R make_error(const Ending& ending, const Name& policy, std::exception_ptr exception = {}) {
  const Progress progress{.attempts = ending.attempts, .late = ending.late};
  return Access::make<R>(progress, std::in_place_index<1>, ending, policy, std::move(exception));
}

template <class R>
R make_refusal(ErrorKind kind, Nanos advice, const Name& policy) {
  return Access::make<R>(Progress{}, std::in_place_index<1>, kind, advice, policy);
}

}  // namespace detail

}  // namespace ballast
