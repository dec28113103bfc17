// One blocking GET on a connection of its own, from any thread, with libcurl alone.
#pragma once

#include <curl/curl.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

namespace support {

struct Reply {
  CURLcode code = CURLE_FAILED_INIT;
  long status = 0;
  std::string body{};
};

/// Whatever the environment says, the examples' servers are on this machine.
inline void ignore_proxies(CURL* easy) { curl_easy_setopt(easy, CURLOPT_PROXY, ""); }

/// A body over 1 MiB ends the transfer with `CURLE_WRITE_ERROR`.
inline Reply http_get(const std::string& url, std::chrono::milliseconds timeout) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) return {.code = started};
  const std::unique_ptr<CURL, void (*)(CURL*)> curl{curl_easy_init(), curl_easy_cleanup};
  if (!curl) return {};

  const curl_write_callback append = [](char* data, std::size_t, std::size_t size, void* to) -> std::size_t {
    constexpr std::size_t longest_body = 1 << 20;
    return static_cast<std::string*>(to)->append(data, size).size() <= longest_body ? size : 0;
  };
  Reply reply;
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  ignore_proxies(curl.get());
  curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &reply.body);
  reply.code = curl_easy_perform(curl.get());
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

}  // namespace support
