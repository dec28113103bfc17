// Internal: a request and its headers as they are written in braces among a call's arguments.
//
// Inside a `co_await` expression, GCC 12 destroys the members of a temporary aggregate twice, and cannot
// compile an `initializer_list` of texts. These types only borrow, and take headers as parameters.
#pragma once

#include <array>
#include <concepts>
#include <string_view>
#include <type_traits>

#include "ballast/http/message.hpp"

namespace ballast::detail {

class BracedHeaders {
 public:
  class Field {
   public:
    Field() = default;
    Field(std::string_view name, std::string_view value) noexcept
        : name_{name}, value_{value}, given_{true} {}

    void add_to(http::Headers& headers) const {
      if (given_) headers.add(name_, value_);
    }

   private:
    std::string_view name_;
    std::string_view value_;
    bool given_;
  };

  BracedHeaders() = default;
  BracedHeaders(const http::Headers& headers) noexcept : whole_{&headers} {}  // NOLINT(*-explicit-*)
  // NOLINTNEXTLINE(*-explicit-*)
  BracedHeaders(Field first, Field second = {}, Field third = {}, Field fourth = {}, Field fifth = {},
                Field sixth = {}, Field seventh = {}, Field eighth = {}) noexcept
      : fields_{first, second, third, fourth, fifth, sixth, seventh, eighth} {}

  [[nodiscard]] http::Headers copy() const {
    http::Headers headers = whole_ != nullptr ? *whole_ : http::Headers{};
    for (const Field& field : fields_) field.add_to(headers);
    return headers;
  }

 private:
  const http::Headers* whole_ = nullptr;
  std::array<Field, 8> fields_{};
};

struct BracedRequest {
  std::string_view method = "GET";
  std::string_view url{};
  BracedHeaders headers{};
  std::string_view body{};

  operator http::Request() const {  // NOLINT(*-explicit-*)
    return {std::string{method}, std::string{url}, headers.copy(), std::string{body}};
  }
};

static_assert(std::is_trivially_destructible_v<BracedRequest>);

template <class Request>
concept AnyRequest = std::convertible_to<Request, http::Request>;

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
inline constexpr bool destroys_temporaries_twice = true;
#else
inline constexpr bool destroys_temporaries_twice = false;
#endif

/// `Argument` is as a forwarding reference deduces it.
template <class Argument>
constexpr void refuse_fragile_temporary() noexcept {
  static_assert(!destroys_temporaries_twice || std::is_trivially_destructible_v<Argument>,
                "GCC 12 destroys a temporary Request or CallOptions twice inside co_await. Write the braces "
                "without the type's name, or pass a variable without std::move.");
}

}  // namespace ballast::detail
