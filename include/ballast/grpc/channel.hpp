// A gRPC channel that applies no retry policy of its own, so that its attempts do not multiply Ballast's.
//
//   ballast::grpc::Channel channel{"prices.internal:443", grpc::SslCredentials({})};
//
// A copyable handle, safe from any thread. Clients may share one.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/channel_arguments.h>

#include <memory>
#include <string>
#include <utility>

namespace ballast::grpc {

class Channel {
 public:
  /// Throws `std::invalid_argument` without credentials, or if the arguments insist on gRPC's own retries.
  Channel(const std::string& target, const std::shared_ptr<::grpc::ChannelCredentials>& credentials,
          const ::grpc::ChannelArguments& arguments = {});

  /// A channel made elsewhere, as it is: make it with `channel_arguments`. Throws `std::invalid_argument` if
  /// it is null.
  static Channel adopt(std::shared_ptr<::grpc::Channel> channel);

  // No move: a handle is never left empty.
  Channel(const Channel&) = default;
  Channel& operator=(const Channel&) = default;

  [[nodiscard]] const std::shared_ptr<::grpc::Channel>& get() const noexcept { return channel_; }

 private:
  explicit Channel(std::shared_ptr<::grpc::Channel> channel) noexcept : channel_{std::move(channel)} {}

  std::shared_ptr<::grpc::Channel> channel_;
};

/// `arguments` with what `Channel` adds to them. Throws as it does.
::grpc::ChannelArguments channel_arguments(const std::string& target,
                                           ::grpc::ChannelArguments arguments = {});

}  // namespace ballast::grpc
