// gRPC's own retries must not multiply Ballast's.
#include <grpcpp/create_channel.h>

#include "rig.hpp"

namespace grpc_test {
namespace {

grpc::ChannelArguments with_retry_policy() {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetServiceConfigJSON(R"({"methodConfig": [{"name": [{"service": "shop.Prices"}], "retryPolicy": {
    "maxAttempts": 3, "initialBackoff": "0.001s", "maxBackoff": "0.001s", "backoffMultiplier": 1,
    "retryableStatusCodes": ["UNAVAILABLE"]}}]})");
  return arguments;
}

std::optional<int> value_of(const grpc::ChannelArguments& arguments, std::string_view name) {
  const grpc_channel_args all = arguments.c_channel_args();
  for (std::size_t i = 0; i < all.num_args; ++i) {
    if (all.args[i].key == name) return all.args[i].value.integer;
  }
  return std::nullopt;
}

TEST(Channel, ARetryPolicyMultipliesAttemptsOnlyOnAPlainChannel) {
  const shop::Server server{unavailable};
  const Pipeline pipeline{{.retry = retries()}};
  EXPECT_FALSE((Client{pipeline, shop::channel_to(server.port(), with_retry_policy())}.call<quote>({})));
  EXPECT_EQ(server.arrivals(), 3);

  const auto plain = grpc::CreateCustomChannel("ipv4:127.0.0.1:" + std::to_string(server.port()),
                                               grpc::InsecureChannelCredentials(), with_retry_policy());
  EXPECT_FALSE((Client{pipeline, ballast::grpc::Channel::adopt(plain)}.call<quote>({})));
  EXPECT_EQ(server.arrivals(), 3 + 9);
}

TEST(Channel, TransparentRetriesStayUnlessAPolicyCanArrive) {
  using ballast::grpc::channel_arguments;
  const grpc::ChannelArguments usual = channel_arguments("dns:///prices");
  EXPECT_EQ(value_of(usual, GRPC_ARG_ENABLE_RETRIES), std::nullopt);
  EXPECT_EQ(value_of(usual, GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION), 1);
  EXPECT_EQ(value_of(channel_arguments("xds:///prices"), GRPC_ARG_ENABLE_RETRIES), 0);

  grpc::ChannelArguments looks_up;
  looks_up.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 0);
  EXPECT_EQ(value_of(channel_arguments("dns:///prices", looks_up), GRPC_ARG_ENABLE_RETRIES), 0);
}

TEST(Channel, BadArgumentsAreRejected) {
  grpc::ChannelArguments insisting = with_retry_policy();
  insisting.SetInt(GRPC_ARG_ENABLE_RETRIES, 1);
  EXPECT_THROW(ballast::grpc::channel_arguments("prices", insisting), std::invalid_argument);
  EXPECT_THROW((ballast::grpc::Channel{"prices", nullptr}), std::invalid_argument);
  EXPECT_THROW(ballast::grpc::Channel::adopt(nullptr), std::invalid_argument);
}

}  // namespace
}  // namespace grpc_test
