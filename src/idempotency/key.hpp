// Checks a request, and reads its key.
#pragma once

#include "idempotency/backend.hpp"

namespace ballast::idempotency {

/// Throws a `Fault` that is `invalid`.
Id id_of(const Request& request);

}  // namespace ballast::idempotency
