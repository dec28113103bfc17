#include "curl/body_source.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace ballast::curl {

BodySource::BodySource(std::string_view bytes, const Upload& upload) : bytes_{bytes}, upload_{upload} {
  if (upload.read && !bytes.empty()) {
    throw std::invalid_argument{"ballast: a request has a body or an upload, not both"};
  }
  if (!upload.read && (upload.rewind || upload.size)) {
    throw std::invalid_argument{"ballast: an upload needs a read function"};
  }
  if (upload.size > std::uint64_t{std::numeric_limits<curl_off_t>::max()}) {
    throw std::invalid_argument{"ballast: an upload's size must be below 2^63, or unset"};
  }
}

std::size_t BodySource::read(std::span<char> buffer) {
  const std::optional<std::uint64_t> total = size();
  if (total) buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), *total - position_));
  if (buffer.empty()) return 0;

  const std::size_t count =
      streamed() ? upload_.read(buffer) : bytes_.copy(buffer.data(), buffer.size(), position_);
  if (count > buffer.size()) throw Failure{http::Fault::mistake, "the upload overran its buffer"};
  // The server would wait for the rest.
  if (count == 0 && total) {
    throw Failure{http::Fault::mistake, "the upload ended after " + std::to_string(position_) + " of " +
                                            std::to_string(*total) + " bytes"};
  }
  position_ += count;
  return count;
}

void BodySource::rewind() {
  if (position_ > 0 && streamed() && !(upload_.rewind && upload_.rewind())) {
    throw Failure{http::Fault::mistake, "the upload has to be sent again, and could not be rewound"};
  }
  position_ = 0;
}

}  // namespace ballast::curl
