// The fixture of the tests that step through hedged calls.
#pragma once

#include <gtest/gtest.h>

#include "race.hpp"

namespace ballast::test {

class Racing : public testing::Test {
 public:
  /// When the attempts of one whole call started.
  Millis starts(const Policy& policy, std::vector<Lap> laps = {{50ms}},
                const CallOptions& options = {}) const {
    return Race{clock, policy, std::move(laps), options}.run().starts();
  }

  void repeat(int calls, const Policy& policy, const Lap& lap) const {
    for (int i = 0; i < calls; ++i) starts(policy, {lap});
  }

  const HedgeOptions two{.after = 10ms};
  const HedgeOptions three{.after = 10ms, .max_attempts = 3};
  const Millis hedged{0, 10};
  const Millis alone{0};
  ManualClock clock;
};

}  // namespace ballast::test
