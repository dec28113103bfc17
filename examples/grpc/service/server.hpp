// A real gRPC server on loopback that answers as it is told, counts what arrives, and can stop and restart.
#pragma once

#include <grpcpp/server.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "ballast/grpc/channel.hpp"
#include "prices.grpc.pb.h"

namespace shop {

/// One request to any of the methods.
struct Arrival {
  int number = 0;  ///< 1 for the server's first
  grpc::ServerContext& context;
  const Item& item;
  Price* price = nullptr;                       ///< of a unary method
  grpc::ServerWriter<Price>* stream = nullptr;  ///< of Watch

  /// Gives no answer until the request is cancelled or out of time.
  [[nodiscard]] grpc::Status hang() const;
};

/// Serves `service` on `port` of the loopback address; 0 picks a free one and stores it.
std::unique_ptr<grpc::Server> serve(grpc::Service& service, int& port);

/// A channel of its own to `port`, whatever proxy the environment names.
ballast::grpc::Channel channel_to(int port, grpc::ChannelArguments arguments = {});

class Server {
 public:
  /// Runs on several threads at once.
  using Handler = std::function<grpc::Status(const Arrival&)>;

  explicit Server(Handler handler);
  ~Server();

  /// Drops the connections and whatever is running on them.
  void stop();
  /// On the same port.
  void start();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] int arrivals() const { return arrivals_; }
  [[nodiscard]] int running() const { return running_; }

 private:
  class Service;

  Handler handler_;
  int port_ = 0;
  std::atomic<int> arrivals_ = 0;
  std::atomic<int> running_ = 0;
  std::unique_ptr<Service> service_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace shop
