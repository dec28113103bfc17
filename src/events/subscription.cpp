#include "ballast/events/subscription.hpp"

#include <stdexcept>

#include "events/mailbox.hpp"

namespace ballast {

Subscription::Subscription(Listener listener, EventKinds kinds) {
  if (!listener) throw std::invalid_argument{"ballast: the listener is empty"};
  mailbox_ = std::make_shared<detail::Mailbox>(std::move(listener), kinds);
}

Subscription& Subscription::operator=(Subscription&& other) noexcept {
  if (this != &other) {
    cancel();
    mailbox_ = std::move(other.mailbox_);
  }
  return *this;
}

void Subscription::cancel() noexcept {
  // A copy, since closing destroys the listener, which may own this subscription.
  if (const auto mailbox = mailbox_) mailbox->close();
}

std::uint64_t Subscription::dropped() const noexcept { return mailbox_ ? mailbox_->dropped() : 0; }

}  // namespace ballast
