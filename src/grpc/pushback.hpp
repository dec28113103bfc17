// A server's word on when to try again.
#pragma once

#include "grpc/metadata.hpp"

namespace ballast::grpc::detail {

/// The verdict on a failed attempt, amended by the `grpc-retry-pushback-ms` among its trailers.
Verdict with_pushback(Verdict verdict, ::grpc::StatusCode code, const BorrowedMetadata& trailers);

}  // namespace ballast::grpc::detail
