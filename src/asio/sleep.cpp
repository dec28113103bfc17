#include "ballast/asio/sleep.hpp"

#include <boost/asio/experimental/concurrent_channel.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "ballast/time/alarm.hpp"

namespace ballast {

boost::asio::awaitable<void> co_sleep(Clock clock, Duration length) {
  namespace net = boost::asio;
  const TimePoint time = detail::later(clock.now(), std::max(length, Duration{}).get());
  const net::any_io_executor executor = co_await net::this_coro::executor;
  if (!clock.is_manual()) {
    net::steady_timer timer{executor, time};
    co_await timer.async_wait(net::use_awaitable);
    co_return;
  }
  net::experimental::concurrent_channel<void(boost::system::error_code)> rung{executor, 1};
  const detail::Alarm alarm{clock, time, detail::Alarm::Purpose::sleeper,
                            [&rung] { rung.try_send(boost::system::error_code{}); }};
  detail::skip_sleep(clock, time);
  boost::system::error_code cancelled;
  co_await rung.async_receive(net::redirect_error(net::use_awaitable, cancelled));
  // A channel has its own word for it, and a test must see what a timer would say.
  if (cancelled) throw boost::system::system_error{net::error::operation_aborted};
}

}  // namespace ballast
