// Internal: a policy's name as errors and events own it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace ballast::detail {

/// Copying never allocates, and a name of usual length touches no shared counter: refusals come in floods.
class Name {
 public:
  static constexpr std::size_t max_length = 1024;

  Name() noexcept = default;
  explicit Name(std::string_view text);

  [[nodiscard]] std::string_view view() const noexcept {
    return long_ ? std::string_view{*long_} : std::string_view{short_.data(), length_};
  }

 private:
  std::array<char, 31> short_{};
  std::uint8_t length_ = 0;
  std::shared_ptr<const std::string> long_;
};

}  // namespace ballast::detail
