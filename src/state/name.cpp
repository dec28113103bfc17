#include "ballast/state/name.hpp"

namespace ballast::detail {

Name::Name(std::string_view text) {
  if (text.size() <= short_.size()) {
    length_ = static_cast<std::uint8_t>(text.copy(short_.data(), short_.size()));
  } else {
    long_ = std::make_shared<const std::string>(text);
  }
}

}  // namespace ballast::detail
