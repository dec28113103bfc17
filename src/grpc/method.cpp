#include "ballast/grpc/method.hpp"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/support/client_interceptor.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace ballast::grpc::detail {
namespace {

using InterceptorFactory = ::grpc::experimental::ClientInterceptorFactoryInterface;

class PathRecorder final : public InterceptorFactory {
 public:
  explicit PathRecorder(std::string& path) : path_{path} {}

  ::grpc::experimental::Interceptor* CreateClientInterceptor(
      ::grpc::experimental::ClientRpcInfo* call) override {
    path_ = call->method();
    return nullptr;
  }

 private:
  std::string& path_;
};

/// The lite runtime has no descriptors, so its methods are never declared idempotent.
bool is_declared_idempotent(const std::string& path) {
  std::string name = path.substr(1);
  std::replace(name.begin(), name.end(), '/', '.');
  const auto* method = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(name);
  return method != nullptr &&
         method->options().idempotency_level() != google::protobuf::MethodOptions::IDEMPOTENCY_UNKNOWN;
}

}  // namespace

Method identify(Invoke invoke) {
  std::string path;
  std::vector<std::unique_ptr<InterceptorFactory>> recorders;
  recorders.push_back(std::make_unique<PathRecorder>(path));
  // Without credentials, gRPC makes a channel that fails every call at once and opens no socket.
  const auto nowhere =
      ::grpc::experimental::CreateCustomChannelWithInterceptors("", nullptr, {}, std::move(recorders));
  ::grpc::ClientContext context;
  invoke(nowhere, context);
  if (path.empty()) throw std::invalid_argument{"ballast: the method is not that of a generated gRPC stub"};
  return {path, is_declared_idempotent(path)};
}

}  // namespace ballast::grpc::detail
