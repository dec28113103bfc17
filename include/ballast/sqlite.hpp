// Idempotency records in your own SQLite database. See sqlite/store.hpp.
#pragma once

#include "ballast/idempotency.hpp"
#include "ballast/sqlite/store.hpp"
