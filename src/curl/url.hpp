// The little that is read from a URL before libcurl parses it.
#pragma once

#include <string_view>

#include "http/text.hpp"

namespace ballast::curl {

/// Empty for a relative reference.
inline std::string_view scheme_of(std::string_view url) noexcept {
  const std::size_t end = url.find_first_of(":/?#");
  return end != std::string_view::npos && url[end] == ':' ? url.substr(0, end) : "";
}

inline bool is_web_scheme(std::string_view scheme) noexcept {
  return http::same_name(scheme, "http") || http::same_name(scheme, "https");
}

/// Without the slashes libcurl would guess a scheme from the host's name, and it stops at a null character.
inline bool is_web_url(std::string_view url) noexcept {
  const std::string_view scheme = scheme_of(url);
  return is_web_scheme(scheme) && url.substr(scheme.size()).starts_with("://") &&
         url.find('\0') == std::string_view::npos;
}

/// Everything before the path.
inline std::string_view origin_of(std::string_view url) noexcept {
  return url.substr(0, url.find_first_of("/?#", scheme_of(url).size() + std::string_view{"://"}.size()));
}

}  // namespace ballast::curl
