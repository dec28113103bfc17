#include "ballast/rate/rate_limiter.hpp"

#include "options/checked.hpp"
#include "rate/limiter_core.hpp"

namespace ballast {

RateLimiter::RateLimiter(const RateLimiterOptions& options, const Clock& clock)
    : Policy{
          detail::PolicyState::make<detail::LimiterCore>(detail::checked("rate limiter", options), clock)} {}

bool RateLimiter::try_acquire() const noexcept {
  auto& core = static_cast<detail::LimiterCore&>(detail::Access::state(*this));
  return core.try_take() || core.book({}, detail::never).granted;
}

RateLimiterSnapshot RateLimiter::snapshot() const noexcept {
  return detail::Access::state(*this).stages().limiter->snapshot();
}

}  // namespace ballast
