// Builds an attempt's reply from the lines and bytes that libcurl hands over.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ballast/curl/streams.hpp"
#include "ballast/http/message.hpp"
#include "curl/failure.hpp"

namespace ballast::curl {

/// The `take` functions throw a `Failure`, or whatever the sink throws.
class ReplyReader {
 public:
  /// Over all of an attempt's redirects and interim replies.
  static constexpr std::size_t max_header_bytes = std::size_t{256} << 10;

  ReplyReader(CURL* easy, const Streams& streams, std::size_t max_body_bytes) noexcept
      : easy_{easy}, streams_{streams}, max_body_bytes_{max_body_bytes} {}

  /// A request is about to leave, so any reply so far was not the last.
  void start_over() noexcept;
  void take_line(std::string_view line);
  void take_body(std::string_view bytes);

  /// Whether the latest request has a final status and all of its headers.
  [[nodiscard]] bool answered() const noexcept { return part_ == Part::body; }
  [[nodiscard]] bool redirects_off_the_web() const noexcept;
  [[nodiscard]] bool reached_sink() const noexcept { return reached_sink_; }
  [[nodiscard]] http::Reply& reply() noexcept { return reply_; }

 private:
  enum class Part : std::uint8_t { status_line, headers, body };

  void end_field();
  void end_headers();
  void keep(std::string_view bytes);

  CURL* easy_;
  const Streams& streams_;
  std::size_t max_body_bytes_;
  http::Reply reply_;
  std::string field_;  // the next line may continue it
  std::size_t header_bytes_ = 0;
  Part part_ = Part::status_line;
  bool reached_sink_ = false;
};

}  // namespace ballast::curl
