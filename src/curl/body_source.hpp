// A request's body, the same for every attempt, from memory or from the user's stream.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ballast/curl/streams.hpp"
#include "curl/failure.hpp"

namespace ballast::curl {

/// `read` and `rewind` throw a `Failure`, or whatever the user's functions throw.
class BodySource {
 public:
  /// Throws `std::invalid_argument` if there are two bodies.
  BodySource(std::string_view bytes, const Upload& upload);

  [[nodiscard]] bool streamed() const noexcept { return static_cast<bool>(upload_.read); }
  [[nodiscard]] bool present() const noexcept { return streamed() || !bytes_.empty(); }
  [[nodiscard]] bool replayable() const noexcept { return !streamed() || upload_.rewind; }
  /// Of a body that is not streamed. Never null.
  [[nodiscard]] const char* data() const noexcept { return bytes_.empty() ? "" : bytes_.data(); }
  [[nodiscard]] std::optional<std::uint64_t> size() const noexcept {
    return streamed() ? upload_.size : bytes_.size();
  }

  std::size_t read(std::span<char> buffer);
  void rewind();

 private:
  std::string_view bytes_;
  const Upload& upload_;
  std::uint64_t position_ = 0;
};

}  // namespace ballast::curl
