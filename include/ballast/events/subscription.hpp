// Keeps a listener attached to a policy.
//
//   ballast::Subscription logging = breaker.on_state_change(log_event);  // until `logging` goes
//   breaker.on_state_change(log_event).detach();                         // for the policy's life
//
// A listener runs on a calling thread, outside every lock, never on two threads at once, and sees each
// policy's transitions in order. It may call back in, and what it throws is dropped. It never runs after
// `cancel` or the destructor has returned. A subscription may outlive its policy. A listener must not
// destroy or assign to the handle whose `try_acquire` or `call` is running it.
#pragma once

#include <cstdint>
#include <memory>

#include "ballast/events/listener.hpp"

namespace ballast {

namespace detail {
class EventSource;
class Mailbox;
}  // namespace detail

class [[nodiscard]] Subscription {
 public:
  Subscription() noexcept = default;
  /// Throws `std::invalid_argument` for an empty listener.
  Subscription(Listener listener, EventKinds kinds);
  Subscription(Subscription&&) noexcept = default;
  Subscription& operator=(Subscription&& other) noexcept;
  ~Subscription() { cancel(); }

  /// Ends the subscription, waiting for the listener if another thread is in it.
  void cancel() noexcept;

  /// Leaves the listener attached for as long as the policy lives.
  void detach() noexcept { mailbox_.reset(); }

  /// Events lost because the listener was 65,536 behind. Transitions have that much room of their own.
  [[nodiscard]] std::uint64_t dropped() const noexcept;

 private:
  friend class detail::EventSource;

  std::shared_ptr<detail::Mailbox> mailbox_;
};

}  // namespace ballast
