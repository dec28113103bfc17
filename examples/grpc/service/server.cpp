#include "service/server.hpp"

#include <grpcpp/server_builder.h>

#include <chrono>
#include <stdexcept>
#include <thread>

namespace shop {
namespace {

std::string address_of(int port) { return "127.0.0.1:" + std::to_string(port); }

}  // namespace

grpc::Status Arrival::hang() const {
  while (!context.IsCancelled()) std::this_thread::sleep_for(std::chrono::milliseconds{1});
  return grpc::Status::CANCELLED;
}

std::unique_ptr<grpc::Server> serve(grpc::Service& service, int& port) {
  const std::string address = address_of(port);
  grpc::ServerBuilder builder;
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // or two servers could share one
  builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port).RegisterService(&service);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) throw std::runtime_error{"cannot listen on " + address};
  return server;
}

ballast::grpc::Channel channel_to(int port, grpc::ChannelArguments arguments) {
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return {"ipv4:" + address_of(port), grpc::InsecureChannelCredentials(), arguments};
}

class Server::Service final : public Prices::Service {
 public:
  explicit Service(Server& server) : server_{server} {}

  grpc::Status Quote(grpc::ServerContext* context, const Item* item, Price* price) override {
    return answer({.context = *context, .item = *item, .price = price});
  }
  grpc::Status Reserve(grpc::ServerContext* context, const Item* item, Price* price) override {
    return Quote(context, item, price);
  }
  grpc::Status Charge(grpc::ServerContext* context, const Item* item, Price* price) override {
    return Quote(context, item, price);
  }
  grpc::Status Watch(grpc::ServerContext* context, const Item* item, grpc::ServerWriter<Price>* to) override {
    return answer({.context = *context, .item = *item, .stream = to});
  }

 private:
  grpc::Status answer(Arrival arrival) {
    ++server_.running_;
    arrival.number = ++server_.arrivals_;
    grpc::Status status = server_.handler_(arrival);
    --server_.running_;
    return status;
  }

  Server& server_;
};

Server::Server(Handler handler) : handler_{std::move(handler)} { start(); }

Server::~Server() { stop(); }

void Server::start() {
  stop();
  service_ = std::make_unique<Service>(*this);
  server_ = serve(*service_, port_);
}

void Server::stop() {
  if (server_) server_->Shutdown(std::chrono::system_clock::now());
  server_.reset();
}

}  // namespace shop
