#include "ballast/breaker/circuit_breaker.hpp"

#include "breaker/breaker_core.hpp"
#include "options/checked.hpp"

namespace ballast {
namespace {

detail::BreakerCore& core_of(const CircuitBreaker& breaker) noexcept {
  return detail::core_of(*detail::Access::state(breaker).stages().breaker);
}

}  // namespace

CircuitBreaker::CircuitBreaker(const BreakerOptions& options, const Clock& clock)
    : Policy{detail::PolicyState::make<detail::BreakerCore>(detail::checked("breaker", options), clock)} {}

State CircuitBreaker::state() const noexcept { return core_of(*this).state(); }

BreakerSnapshot CircuitBreaker::snapshot() const noexcept { return core_of(*this).snapshot(); }

void CircuitBreaker::reset() const noexcept { core_of(*this).set(State::closed); }

void CircuitBreaker::force_open() const noexcept { core_of(*this).set(State::forced_open); }

void CircuitBreaker::disable() const noexcept { core_of(*this).set(State::disabled); }

void CircuitBreaker::metrics_only() const noexcept { core_of(*this).set(State::metrics_only); }

}  // namespace ballast
