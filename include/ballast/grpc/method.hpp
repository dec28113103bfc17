// Internal: what a member of a generated stub says about its method.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/sync_stream.h>

#include <memory>
#include <string>

namespace ballast::grpc::detail {

struct Method {
  std::string path;  // "/package.Service/Method"
  bool idempotent = false;
};

using Invoke = void (*)(const std::shared_ptr<::grpc::Channel>&, ::grpc::ClientContext&);

/// A stub keeps its methods' names private, so this watches one call on a channel that leads nowhere.
Method identify(Invoke invoke);

template <class Member>
struct Signature {};

template <class Stub, class In, class Out>
struct Signature<::grpc::Status (Stub::*)(::grpc::ClientContext*, const In&, Out*)> {
  using Request = In;
  using Reply = Out;

  template <auto member>
  static void invoke(const std::shared_ptr<::grpc::Channel>& channel, ::grpc::ClientContext& context) {
    Out reply;
    (Stub{channel}.*member)(&context, In{}, &reply);
  }
};

template <class Stub, class In, class Out>
struct Signature<std::unique_ptr<::grpc::ClientReader<Out>> (Stub::*)(::grpc::ClientContext*, const In&)> {
  using Request = In;
  using Streamed = Out;

  template <auto member>
  static void invoke(const std::shared_ptr<::grpc::Channel>& channel, ::grpc::ClientContext& context) {
    (Stub{channel}.*member)(&context, In{})->Finish();
  }
};

template <auto member>
using RequestOf = typename Signature<decltype(member)>::Request;
template <auto member>
using ReplyOf = typename Signature<decltype(member)>::Reply;
template <auto member>
using StreamedOf = typename Signature<decltype(member)>::Streamed;

template <auto member>
const Method& method_of() {
  // Never destroyed: calls may run during static destruction.
  static const Method* const method =
      new Method{identify(&Signature<decltype(member)>::template invoke<member>)};
  return *method;
}

}  // namespace ballast::grpc::detail
