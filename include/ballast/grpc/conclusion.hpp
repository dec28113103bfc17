// Internal: how a gRPC call ended, apart from the type of its reply.
#pragma once

#include <google/protobuf/message_lite.h>
#include <grpcpp/support/status.h>

#include <exception>
#include <optional>
#include <utility>

#include "ballast/outcome/result.hpp"

namespace ballast::grpc::detail {

using Message = google::protobuf::MessageLite;

struct Conclusion {
  ballast::detail::Progress progress{};
  std::optional<Error> error{};
  std::optional<::grpc::Status> status{};  // the last attempt's

  template <class T>
  ballast::Result<T, ::grpc::Status> result(T value) && {
    using Typed = ballast::Result<T, ::grpc::Status>;
    using ballast::detail::Access;
    if (!error) return ballast::detail::make_value<Typed>(progress, std::move(value));
    auto failed = ballast::detail::make_error<Typed>(Access::ending(*error), Access::policy(*error),
                                                     error->exception());
    failed.error().cause() = std::move(status);
    return failed;
  }
};

/// The caller's end of a call that does not block.
class Completion {
 public:
  virtual ~Completion() = default;
  virtual Message& reply() noexcept = 0;
  virtual void deliver(Conclusion conclusion) noexcept = 0;
};

template <class Reply, class Done>
class CompletionFor final : public Completion {
 public:
  explicit CompletionFor(Done done) : done_{std::move(done)} {}

  Message& reply() noexcept override { return reply_; }
  void deliver(Conclusion conclusion) noexcept override {
    std::move(done_)(std::move(conclusion).result(std::move(reply_)));
  }

 private:
  Reply reply_;
  Done done_;
};

}  // namespace ballast::grpc::detail
