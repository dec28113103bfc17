// A client, and its blocking unary calls.
#include "ballast/grpc/client.hpp"

#include "grpc/blocking_driver.hpp"
#include "grpc/metadata.hpp"

namespace ballast::grpc {
namespace {

class UnaryDriver final : public detail::BlockingDriver {
 public:
  using BlockingDriver::BlockingDriver;

 private:
  void launch(detail::Run& run) noexcept override {
    run.reader = stub().PrepareUnaryCall(run.rpc.get(), path(), request(), queue());
    run.reader->StartCall();
    run.reader->Finish(&run.reply, &run.status, &run);
  }

  void proceed(detail::Run& run, bool /*ok*/) noexcept override { run.ended = true; }
};

}  // namespace

Client::Client(const Policy& policy, const Channel& channel, Options options)
    : state_{
          std::make_shared<detail::ClientState>(detail::ClientState{policy, channel, std::move(options)})} {
  detail::check(state_->options.metadata);
}

detail::Conclusion Client::run(const detail::Method& method, const detail::Message& request,
                               detail::Message& reply, const CallOptions& options) const {
  return UnaryDriver{state_, method, detail::Driver::Shape::unary, request, reply, options}.drive();
}

}  // namespace ballast::grpc
