#include "grpc/metadata.hpp"

#include <algorithm>
#include <stdexcept>

namespace ballast::grpc::detail {

void check(const Metadata& metadata) {
  const auto printable = [](const std::string& text) {
    return std::all_of(text.begin(), text.end(), [](char letter) { return letter >= ' ' && letter <= '~'; });
  };
  for (const auto& [key, value] : metadata) {
    if (key.empty() ||
        key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos) {
      throw std::invalid_argument{
          "ballast: a gRPC metadata key needs lower-case letters, digits or -_. only" +
          (printable(key) ? ", not '" + key + "'" : "")};
    }
    if (!(key.size() > 4 && key.ends_with("-bin")) && !printable(value)) {
      throw std::invalid_argument{"ballast: the value of the gRPC metadata '" + key +
                                  "' must be printable ASCII, or its key must end in -bin"};
    }
  }
}

std::optional<std::string_view> find(const BorrowedMetadata& metadata, const char* key) {
  const auto entry = metadata.find(key);
  if (entry == metadata.end()) return std::nullopt;
  return std::string_view{entry->second.data(), entry->second.size()};
}

Metadata copy_of(const BorrowedMetadata& metadata) {
  Metadata copy;
  for (const auto& [key, value] : metadata)
    copy.emplace(std::string{key.begin(), key.end()}, std::string{value.begin(), value.end()});
  return copy;
}

}  // namespace ballast::grpc::detail
