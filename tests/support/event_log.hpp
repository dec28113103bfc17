// Keeps what a policy announces.
#pragma once

#include <vector>

#include "ballast/events/subscription.hpp"

namespace ballast::test {

/// Read it only while no other thread is calling the policy.
class EventLog {
 public:
  template <class Source>
  explicit EventLog(const Source& policy, EventKinds kinds = EventKinds::all())
      : subscription_{policy.subscribe([this](const Event& event) { events_.push_back(event); }, kinds)} {}

  [[nodiscard]] const std::vector<Event>& events() const { return events_; }

  [[nodiscard]] std::vector<EventKind> kinds() const {
    std::vector<EventKind> kinds;
    kinds.reserve(events_.size());
    for (const Event& event : events_) kinds.push_back(event.kind);
    return kinds;
  }

 private:
  std::vector<Event> events_;
  Subscription subscription_;
};

}  // namespace ballast::test
