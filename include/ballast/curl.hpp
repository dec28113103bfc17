// Blocking HTTP calls through libcurl, under any policy or pipeline.
//
//   ballast::curl::Client inventory{pipeline};
//   ballast::http::Result stock = inventory.get("https://inventory.example/stock/7");
//
// `Client` is for plain requests from any thread, and `ProtectedHandle` for an easy handle of your own.
#pragma once

#include "ballast/curl/client.hpp"
#include "ballast/curl/protected_handle.hpp"
#include "ballast/http.hpp"
