// Calls to a gRPC service through a policy. Link `ballast::grpc`; docs/grpc.md is the guide.
#pragma once

#include "ballast/ballast.hpp"
#include "ballast/grpc/channel.hpp"
#include "ballast/grpc/client.hpp"
#include "ballast/grpc/status.hpp"
