// The metadata that a call sends and receives.
#pragma once

#include <optional>
#include <string_view>

#include "ballast/grpc/options.hpp"

namespace ballast::grpc::detail {

using BorrowedMetadata = std::multimap<::grpc::string_ref, ::grpc::string_ref>;

/// `1` if the sender, or a service before it, retries.
inline constexpr const char* retrying_key = "ballast-retrying";

/// Throws `std::invalid_argument` for an entry on which gRPC would abort the process.
void check(const Metadata& metadata);

std::optional<std::string_view> find(const BorrowedMetadata& metadata, const char* key);

Metadata copy_of(const BorrowedMetadata& metadata);

}  // namespace ballast::grpc::detail
