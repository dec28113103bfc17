#include "ballast/http/headers.hpp"

#include <stdexcept>

#include "http/text.hpp"
#include "outcome/log_line.hpp"

namespace ballast::http {

Headers::Headers(std::initializer_list<Header> fields) {
  for (const Header& field : fields) add(field.name, field.value);
}

void Headers::add(std::string_view name, std::string_view value) {
  if (try_add(name, value)) return;
  // The value stays out of the message, since it may be a secret.
  detail::LogLine message{"ballast"};
  message << "the header \"" << name
          << (is_token(name) ? "\" has a line break or another control character in its value"
                             : "\" needs a name of letters, digits and hyphens");
  throw std::invalid_argument{std::move(message).text()};
}

bool Headers::try_add(std::string_view name, std::string_view value) {
  const auto is_control = [](unsigned char letter) {
    return (letter < ' ' && letter != '\t') || letter == 0x7f;
  };
  if (!is_token(name) || std::any_of(value.begin(), value.end(), is_control)) return false;
  if (fields_.empty()) fields_.reserve(8);
  fields_.push_back({std::string{name}, std::string{trimmed(value)}});
  return true;
}

std::optional<std::string_view> Headers::find(std::string_view name) const noexcept {
  for (const Header& field : fields_) {
    if (same_name(field.name, name)) return field.value;
  }
  return std::nullopt;
}

}  // namespace ballast::http
