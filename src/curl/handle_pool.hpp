// A client's idle easy handles, each with at most one open connection. Safe from any thread.
#pragma once

#include <list>
#include <mutex>
#include <string>
#include <string_view>

#include "ballast/curl/client.hpp"
#include "curl/libcurl.hpp"

namespace ballast::curl {

class HandlePool {
 public:
  struct Handles {
    std::string origin;
    Easy easy;
    Multi multi;
  };
  /// A list of one, so that it joins and leaves the pool without allocating.
  using Lease = std::list<Handles>;

  HandlePool(std::size_t max_idle, Client::Setup setup) : max_idle_{max_idle}, setup_{std::move(setup)} {}

  /// The ones that served this origin last, or new ones.
  Lease take(std::string_view origin);
  void give_back(Lease lease);

 private:
  std::size_t max_idle_;
  Client::Setup setup_;
  std::mutex mutex_;
  std::list<Handles> idle_;  // the most recent first
};

}  // namespace ballast::curl
