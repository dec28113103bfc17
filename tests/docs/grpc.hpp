// needs: grpc
#pragma once

#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/server_context.h>

#include <ballast/grpc.hpp>
#include <memory>
#include <string>

/// Declared as protoc would.
namespace shop {

using Item = google::protobuf::StringValue;
using Price = google::protobuf::Int32Value;

struct Prices {
  struct Stub {
    explicit Stub(const std::shared_ptr<grpc::ChannelInterface>& channel);
    grpc::Status Quote(grpc::ClientContext* context, const Item& item, Price* price);
    grpc::Status Charge(grpc::ClientContext* context, const Item& item, Price* price);
    std::unique_ptr<grpc::ClientReader<Price>> Watch(grpc::ClientContext* context, const Item& item);
  };
};

}  // namespace shop

extern const shop::Item item;
extern const std::string order_id;
extern const std::shared_ptr<grpc::CallCredentials> token;
extern grpc::ServerContext* server_context;

void show(const shop::Price& price);
void report(const std::string& message);
