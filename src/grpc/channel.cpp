#include "ballast/grpc/channel.hpp"

#include <grpcpp/create_channel.h>

#include <span>
#include <stdexcept>
#include <string_view>

namespace ballast::grpc {
namespace {

/// Of several with one name, gRPC uses the first.
const grpc_arg* find_argument(const ::grpc::ChannelArguments& arguments, std::string_view name) {
  const grpc_channel_args all = arguments.c_channel_args();
  for (const grpc_arg& argument : std::span{all.args, all.num_args}) {
    if (argument.key == name) return &argument;
  }
  return nullptr;
}

bool is_zero(const grpc_arg& argument) {
  return argument.type == GRPC_ARG_INTEGER && argument.value.integer == 0;
}

bool may_get_retry_policy(const std::string& target, const ::grpc::ChannelArguments& arguments) {
  if (target.starts_with("xds:") || target.starts_with("google-c2p")) return true;
  const grpc_arg* no_lookup = find_argument(arguments, GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION);
  if (no_lookup != nullptr && is_zero(*no_lookup)) return true;
  const grpc_arg* config = find_argument(arguments, GRPC_ARG_SERVICE_CONFIG);
  if (config == nullptr || config->type != GRPC_ARG_STRING) return false;
  const std::string_view json = config->value.string;
  const auto has = [json](std::string_view text) { return json.find(text) != std::string_view::npos; };
  return has("retryPolicy") || has("hedgingPolicy") || has("\\u");  // an escape could spell either
}

}  // namespace

::grpc::ChannelArguments channel_arguments(const std::string& target, ::grpc::ChannelArguments arguments) {
  const auto by_default = [&](const char* name, int value) {
    if (find_argument(arguments, name) == nullptr) arguments.SetInt(name, value);
  };
  // Turning retries off also ends gRPC's resending of what no server saw, which only gRPC can do safely.
  if (may_get_retry_policy(target, arguments)) {
    by_default(GRPC_ARG_ENABLE_RETRIES, 0);
    if (!is_zero(*find_argument(arguments, GRPC_ARG_ENABLE_RETRIES))) {
      throw std::invalid_argument{
          "ballast: the channel to " + target +
          " sets grpc.enable_retries and can get a retry policy, whose attempts would "
          "multiply Ballast's; leave that argument out"};
    }
  } else {
    by_default(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  }
  // Retries and probes fail unheard while the channel waits to reconnect, by gRPC's default for 1 s to 120 s.
  by_default(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  by_default(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 5000);
  return arguments;
}

Channel::Channel(const std::string& target, const std::shared_ptr<::grpc::ChannelCredentials>& credentials,
                 const ::grpc::ChannelArguments& arguments) {
  if (!credentials) throw std::invalid_argument{"ballast: the channel to " + target + " has no credentials"};
  channel_ = ::grpc::CreateCustomChannel(target, credentials, channel_arguments(target, arguments));
}

Channel Channel::adopt(std::shared_ptr<::grpc::Channel> channel) {
  if (!channel) throw std::invalid_argument{"ballast: Channel::adopt was given a null channel"};
  return Channel{std::move(channel)};
}

}  // namespace ballast::grpc
