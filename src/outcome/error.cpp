#include "ballast/outcome/error.hpp"

#include "ballast/outcome/result.hpp"
#include "outcome/log_line.hpp"
#include "time/duration_text.hpp"

namespace ballast {

std::string Error::message() const {
  detail::LogLine line{policy()};
  // A nested call's refusal was an attempt of this call, but none of the policy that is named.
  line.ending(kind(), is_refusal(kind()) ? 0 : attempts(), stop_reason());
  if (const auto wait = retry_after()) line << ", retry after " << detail::duration_text(*wait);
  if (exception_) {
    try {
      std::rethrow_exception(exception_);
    } catch (const std::exception& exception) {
      line << ": " << exception.what();
    } catch (...) {
      line << ": unknown exception";
    }
  }
  return std::move(line).text();
}

void Error::raise() const {
  switch (kind()) {
    case ErrorKind::circuit_open: throw CircuitOpen{*this};
    case ErrorKind::bulkhead_full: throw BulkheadFull{*this};
    case ErrorKind::rate_limited: throw RateLimited{*this};
    case ErrorKind::timed_out: throw TimedOut{*this};
    case ErrorKind::cancelled: throw Cancelled{*this};
    case ErrorKind::failed: break;
  }
  throw CallFailed{*this};
}

void detail::throw_not_an_error() { throw std::logic_error{"ballast: error() of a result that has a value"}; }

}  // namespace ballast
