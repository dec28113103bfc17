// GCC 12 would destroy the capture twice.
// needs: asio
// expect gcc: give the lambda a name first
#include <ballast/asio.hpp>
#include <string>

boost::asio::awaitable<int> fetch_price(std::string item);

auto price(const ballast::Pipeline& prices, const std::string& item) {
#ifdef MISUSE
  return ballast::co_call(prices, [item] { return fetch_price(item); });
#else
  const auto work = [item] { return fetch_price(item); };
  return ballast::co_call(prices, work);
#endif
}
