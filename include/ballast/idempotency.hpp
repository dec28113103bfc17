// The server's half of an idempotency key: run a handler at most once, and give every repeat its result.
//
//   ballast::idempotency::MemoryStore store;
//   auto answer = store.once({.scope = account, .key = key, .fingerprint = digest}, [&] { return
//   charge(order); });
//
// `ballast::sqlite` and `ballast::postgres` keep the result in the same transaction as the effect.
#pragma once

#include "ballast/http.hpp"
#include "ballast/idempotency/lifetime.hpp"
#include "ballast/idempotency/memory_store.hpp"
#include "ballast/idempotency/serve.hpp"
