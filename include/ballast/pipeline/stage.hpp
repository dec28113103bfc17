// One stage in a pipeline's options: left out, options for a policy of its own, or a policy to share.
//
//   ballast::PipelineOptions options{.retry = {}, .breaker = shared_breaker};  // {} is on, with its defaults
//   options.retry->max_attempts = 5;
//   options.breaker = std::nullopt;                                            // off
//
// A plain value.
#pragma once

#include <optional>
#include <utility>
#include <variant>

namespace ballast {

namespace detail {
struct Unshared {};
}  // namespace detail

template <class Options, class Shared = detail::Unshared>
class Stage {
 public:
  // NOLINTBEGIN(*-explicit-*): a stage is written as what it holds
  Stage() : choice_{Options{}} {}
  Stage(std::nullopt_t /*off*/) noexcept {}
  Stage(Options options) : choice_{std::move(options)} {}
  Stage(const Shared& shared) : choice_{shared} {}
  // NOLINTEND(*-explicit-*)

  explicit operator bool() const noexcept { return choice_.index() != 0; }

  /// Null unless it holds that.
  [[nodiscard]] const Options* options() const noexcept { return std::get_if<Options>(&choice_); }
  [[nodiscard]] const Shared* shared() const noexcept { return std::get_if<Shared>(&choice_); }

  /// The options. Throws `std::bad_variant_access` if the stage is off or shared.
  Options* operator->() { return &std::get<Options>(choice_); }
  const Options* operator->() const { return &std::get<Options>(choice_); }

 private:
  std::variant<std::monostate, Options, Shared> choice_;
};

}  // namespace ballast
