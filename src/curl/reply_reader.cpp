#include "curl/reply_reader.hpp"

#include <algorithm>

#include "curl/url.hpp"

namespace ballast::curl {

void ReplyReader::start_over() noexcept {
  reply_ = {};
  field_.clear();
  part_ = Part::status_line;
}

void ReplyReader::take_line(std::string_view line) {
  header_bytes_ += line.size();
  if (header_bytes_ > max_header_bytes) {
    throw Failure{http::Fault::permanent,
                  "the reply's headers are longer than " + std::to_string(max_header_bytes) + " bytes"};
  }
  if (part_ == Part::body) return;  // a trailer
  if (part_ == Part::status_line) {
    part_ = Part::headers;
    return;
  }

  line = line.substr(0, line.find_last_not_of("\r\n") + 1);
  if (line.starts_with(' ') || line.starts_with('\t')) {
    field_.append(" ").append(http::trimmed(line));
    return;
  }
  end_field();
  field_ = line;
  if (line.empty()) end_headers();
}

void ReplyReader::end_field() {
  if (field_.empty()) return;
  const std::string_view field = field_;
  const std::size_t colon = field.find(':');
  if (colon == std::string_view::npos ||
      !reply_.headers.try_add(http::trimmed(field.substr(0, colon)), field.substr(colon + 1))) {
    throw Failure{http::Fault::network, "the reply has a malformed header"};
  }
}

void ReplyReader::end_headers() {
  long status = 0;
  curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
  if (status < 200) {
    start_over();
    return;
  }
  reply_.status = static_cast<int>(status);
  part_ = Part::body;
}

bool ReplyReader::redirects_off_the_web() const noexcept {
  return reply_.status / 100 == 3 &&
         std::any_of(reply_.headers.begin(), reply_.headers.end(), [](const http::Header& header) {
           const std::string_view scheme = scheme_of(header.value);
           return http::same_name(header.name, "Location") && !scheme.empty() && !is_web_scheme(scheme);
         });
}

void ReplyReader::take_body(std::string_view bytes) {
  if (bytes.empty()) return;
  // No rule retries a 2xx, so the sink can have it before it is whole.
  if (!streams_.sink || reply_.status / 100 != 2) {
    keep(bytes);
    return;
  }
  reached_sink_ = true;
  if (!streams_.sink(bytes)) throw Failure{http::Fault::mistake, "the sink refused the reply's body"};
}

void ReplyReader::keep(std::string_view bytes) {
  std::uint64_t expected = reply_.body.size() + bytes.size();
  if (reply_.body.empty()) {
    curl_off_t announced = 0;
    curl_easy_getinfo(easy_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    if (announced > 0) expected = std::max(expected, static_cast<std::uint64_t>(announced));
  }
  if (expected > max_body_bytes_) {
    throw Failure{http::Fault::permanent,
                  "the reply's body is longer than max_reply_bytes, " + std::to_string(max_body_bytes_)};
  }
  // A server's word alone is worth only so much memory, even where the limit is lifted.
  constexpr std::uint64_t most_on_trust = std::uint64_t{64} << 20;
  if (reply_.body.empty()) reply_.body.reserve(std::min(expected, most_on_trust));
  reply_.body.append(bytes);
}

}  // namespace ballast::curl
