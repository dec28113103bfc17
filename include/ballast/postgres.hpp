// Idempotency records in your own PostgreSQL database. See postgres/store.hpp.
#pragma once

#include "ballast/idempotency.hpp"
#include "ballast/postgres/store.hpp"
