#include "ballast/asio/work.hpp"

#include <boost/system/system_error.hpp>

namespace ballast::detail {

Verdict classify_asio_exception(const std::exception_ptr& thrown) noexcept {
  try {
    std::rethrow_exception(thrown);
  } catch (const boost::system::system_error& error) {
    return classify_error_code(error.code());
  } catch (const std::exception& exception) {
    return classify_exception(exception);
  } catch (...) {
    return Verdict::failure();
  }
}

}  // namespace ballast::detail
