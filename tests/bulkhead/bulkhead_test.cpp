#include <gtest/gtest.h>

#include <utility>

#include "support/event_log.hpp"
#include "support/rejects.hpp"
#include "support/threads.hpp"
#include "support/work.hpp"

namespace ballast::test {
namespace {

TEST(Bulkhead, RefusesAtOnceWhenFull) {
  const ManualClock clock;
  const Bulkhead bulkhead{{.name = "reports", .max_concurrent = 2}, clock};
  const EventLog log{bulkhead};
  Slot first = bulkhead.try_acquire();
  const Slot second = bulkhead.try_acquire();
  const Answer refused = call(bulkhead, succeed);
  EXPECT_EQ(stopped(refused), turned_away(ErrorKind::bulkhead_full));
  EXPECT_EQ(refused.error().policy(), "reports");
  EXPECT_EQ(millis(clock), 0);
  ASSERT_EQ(log.kinds(), std::vector{EventKind::refused});
  EXPECT_EQ(log.events()[0].error, ErrorKind::bulkhead_full);

  first.release();
  EXPECT_TRUE(call(bulkhead, succeed));
  const BulkheadSnapshot counts = bulkhead.snapshot();
  EXPECT_EQ(counts.max_concurrent, 2);
  EXPECT_EQ(counts.in_use, 1);
  EXPECT_EQ(counts.admitted, 3U);
  EXPECT_EQ(counts.refused, 1U);
}

TEST(Slot, IsGivenBackExactlyOnce) {
  const Bulkhead bulkhead;
  Slot kept = bulkhead.try_acquire();
  {
    Slot moved = bulkhead.try_acquire();
    kept = std::move(moved);
  }
  EXPECT_EQ(bulkhead.snapshot().in_use, 1);
  kept.release();
  kept.release();
  EXPECT_FALSE(kept);
  EXPECT_EQ(bulkhead.snapshot().in_use, 0);
}

TEST(Slot, MayOutliveItsBulkhead) {
  Slot slot = Bulkhead{}.try_acquire();
  EXPECT_TRUE(slot);
  on_threads(1, [&] { slot.release(); });
  EXPECT_FALSE(slot);
}

TEST(Bulkhead, IsExactUnderThreads) {
  for (const int max_queued : {0, 2, 8}) {
    const auto max_wait = max_queued > 0 ? std::optional<Duration>{1h} : std::nullopt;
    const Bulkhead bulkhead{{.max_concurrent = 3, .max_queued = max_queued, .max_wait = max_wait}};
    Crowd crowd;
    std::atomic<std::uint64_t> ran{0};
    on_threads(8, [&] {
      ran += call_times(200, bulkhead, [&](Context&) {
        crowd.enter();
        std::this_thread::yield();
        crowd.leave();
        return Reply{};
      });
    });
    const BulkheadSnapshot counts = bulkhead.snapshot();
    EXPECT_LE(crowd.most(), 3);
    EXPECT_EQ(counts.admitted, ran);
    EXPECT_EQ(counts.refused, max_queued == 8 ? 0 : 1600 - ran);
    EXPECT_EQ(counts.in_use, 0);
    EXPECT_EQ(counts.queued, 0);
  }
}

TEST(Bulkhead, RejectsImpossibleOptions) {
  EXPECT_TRUE(rejects<Bulkhead>(BulkheadOptions{.name = "reports", .max_concurrent = 0, .max_queued = -1},
                                {"reports", "max_concurrent", "max_queued"}));
  EXPECT_TRUE(rejects<Bulkhead>(BulkheadOptions{.max_queued = 1, .max_wait = -1s}, {"max_wait"}));
  EXPECT_TRUE(rejects<Bulkhead>(BulkheadOptions{.max_wait = 1s}, {"max_wait", "max_queued"}));
}

}  // namespace
}  // namespace ballast::test
