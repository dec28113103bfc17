// A message's header fields, in order. Names match in any letter case.
//
//   ballast::http::Headers headers{{"Accept", "application/json"}};
//   if (auto type = reply.headers.find("content-type")) log(*type);
//
// A plain value. No name or value in it can start another header.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ballast::http {

struct Header {
  std::string name;
  std::string value;

  friend bool operator==(const Header&, const Header&) = default;
};

class Headers {
 public:
  Headers() = default;
  Headers(std::initializer_list<Header> fields);

  /// Blanks around the value are dropped. Throws `std::invalid_argument`, naming the header, if the name is
  /// not a token or the value has a line break or another control character.
  void add(std::string_view name, std::string_view value);
  /// `add` for what a peer sent: false, with nothing added, in place of the exception.
  bool try_add(std::string_view name, std::string_view value);

  /// The first with that name. It lasts until the headers change.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const noexcept;

  [[nodiscard]] auto begin() const noexcept { return fields_.begin(); }
  [[nodiscard]] auto end() const noexcept { return fields_.end(); }
  [[nodiscard]] bool empty() const noexcept { return fields_.empty(); }
  void clear() noexcept { fields_.clear(); }

 private:
  std::vector<Header> fields_;
};

}  // namespace ballast::http
