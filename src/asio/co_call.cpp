#include "ballast/asio/co_call.hpp"

#include "ballast/asio/completion.hpp"

namespace ballast::detail {

namespace net = boost::asio;

namespace {

struct Resume {
  template <class Completion>
  static void run(std::unique_ptr<Completion> completion, std::shared_ptr<AsioDriver> driver) {
    completion->slot().clear();
    auto caller = std::move(completion->handler);
    completion.reset();
    std::move(caller)(std::move(driver));
  }
};

}  // namespace

net::awaitable<std::shared_ptr<AsioDriver>> run_to_end(std::shared_ptr<AsioDriver> driver) {
  const auto initiate = []<class Handler>(Handler handler, std::shared_ptr<AsioDriver> given) {
    const net::any_io_executor executor = net::get_associated_executor(handler);
    const auto held = std::move(given);  // the caller's frame must not own what owns it
    held->start(std::make_unique<CompletionOf<Handler, Resume>>(executor, std::move(handler), Resume{}));
  };
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the analyzer does not model coroutine frames
  return net::async_initiate<const net::use_awaitable_t<>, void(std::shared_ptr<AsioDriver>)>(
      initiate, net::use_awaitable, std::move(driver));
}

}  // namespace ballast::detail
