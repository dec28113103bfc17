#include <future>
#include <latch>
#include <thread>

#include "subjects.hpp"

namespace ballast::test {
namespace {

using Conformance = EachStore;
INSTANTIATE_TEST_SUITE_P(Stores, Conformance, testing::Values("memory", "sqlite", "postgres"), store_name);

TEST_P(Conformance, EveryRepeatGetsTheStoredBytes) {
  Subject& subject = make();
  for (const std::string& result : {std::string{}, std::string{"a\0\xff'\"", 5}, std::string(1 << 20, 'x')}) {
    order.key += "'; --";
    EXPECT_EQ(subject.charge(order, [&] { return result; }).status, Status::executed);
    const idempotency::Answer again = subject.charge(order);
    EXPECT_EQ(again.status, Status::replayed);
    EXPECT_TRUE(again.result == result);
  }
  EXPECT_EQ(subject.runs, 3);
}

TEST_P(Conformance, AnotherFingerprintIsRefusedAndShownNothing) {
  Subject& subject = make();
  ASSERT_TRUE(subject.charge(order));
  order.fingerprint = "200";
  const idempotency::Answer answer = subject.charge(order);
  EXPECT_EQ(answer.status, Status::mismatch);
  EXPECT_EQ(answer.result, "");
  EXPECT_EQ(subject.runs, 1);
}

TEST_P(Conformance, QuotedAndBareKeysAreTheSame) {
  Subject& subject = make();
  ASSERT_TRUE(subject.charge({.key = R"(a"b)"}));
  EXPECT_EQ(subject.charge({.key = R"( "a\"b" )"}).status, Status::replayed);
  EXPECT_EQ(subject.charge({.key = R"(A"B)"}).status, Status::executed);
}

TEST_P(Conformance, AMissingOrMalformedKeyRunsNothing) {
  Subject& subject = make();
  for (const std::string& key : std::vector<std::string>{"", " ", "\"\"", "\"open", "\"a\"b", R"("\n")",
                                                         "a\nb", "caf\xc3\xa9", std::string(256, 'k')}) {
    const idempotency::Answer answer = subject.charge({.key = key});
    EXPECT_EQ(answer.status, Status::invalid) << key;
    EXPECT_THAT(answer.problem, HasSubstr("key"));
  }
  EXPECT_EQ(subject.charge({.scope = std::string(1025, 's'), .key = "k"}).status, Status::invalid);
  EXPECT_EQ(subject.runs, 0);
  EXPECT_TRUE(subject.charge({std::string(1024, 's'), std::string(255, 'k'), std::string(1024, 'f')}));
}

TEST_P(Conformance, ScopesNeverMeet) {
  Subject& subject = make();
  for (const Keyed& request :
       {Keyed{"a", "bc"}, Keyed{"ab", "c"}, Keyed{"", "bc"}, Keyed{{"a\0", 2}, "bc"}}) {
    EXPECT_EQ(subject.charge(request).status, Status::executed);
  }
}

TEST_P(Conformance, AFailureOrAnExceptionLeavesNoRecord) {
  Subject& subject = make();
  const idempotency::Answer failed = subject.charge(order, [] { return Handled::retryable("busy"); });
  EXPECT_EQ(failed.status, Status::retryable);
  EXPECT_EQ(failed.result, "busy");
  EXPECT_THROW((void)subject.charge(order, []() -> Handled { throw std::range_error{"no"}; }),
               std::range_error);
  EXPECT_EQ(subject.charge(order).status, Status::executed);
}

TEST_P(Conformance, ADistantDeadlineIsNoError) {
  const Context context{{.deadline = std::chrono::days{365}}};
  EXPECT_EQ(make().charge({.key = "k", .context = &context}).status, Status::executed);
}

TEST_P(Conformance, ARecordLivesForADay) {
  Subject& subject = make();
  ASSERT_TRUE(subject.charge(order));
  subject.pass(24h - 1min);
  EXPECT_EQ(subject.store().purge(), 0U);
  EXPECT_EQ(subject.charge(order).status, Status::replayed);
  subject.pass(2min);
  order.fingerprint = "200";
  EXPECT_EQ(subject.charge(order).status, Status::executed);
  EXPECT_EQ(subject.charge(order).status, Status::replayed);
}

TEST_P(Conformance, CallsPurgeExpiredRecordsInBatches) {
  Subject& subject = make();
  const auto add = [&](int first, int last) {
    for (int key = first; key < last; ++key) ASSERT_TRUE(subject.charge({.key = std::to_string(key)}));
  };
  add(0, 320);
  subject.pass(25h);
  add(320, 384);  // these purge one batch
  EXPECT_EQ(subject.store().purge(), 128U);
  EXPECT_EQ(subject.store().purge(), 64U);
  EXPECT_EQ(subject.store().purge(), 0U);
  EXPECT_EQ(subject.charge({.key = "320"}).status, Status::replayed);
}

TEST_P(Conformance, OfSixteenAtOnceOneRunsAndTheRestAreToldInProgress) {
  Subject& subject = make();
  std::latch start{16};
  std::latch refused{15};
  std::vector<std::future<Status>> calls;
  calls.reserve(16);
  for (int call = 0; call < 16; ++call) {
    calls.push_back(std::async(std::launch::async, [&] {
      start.arrive_and_wait();
      const Status status = subject.charge(order, [&] { return refused.wait(), "paid"; }).status;
      if (status != Status::executed) refused.count_down();
      return status;
    }));
  }
  int in_progress = 0;
  for (auto& call : calls) in_progress += call.get() == Status::in_progress ? 1 : 0;
  EXPECT_EQ(in_progress, 15);
  EXPECT_EQ(subject.runs, 1);
}

TEST_P(Conformance, ADuplicateCanWaitForTheResultOrBeCancelled) {
  Subject& subject = make({.duplicates = idempotency::Duplicates::wait, .max_wait = std::chrono::days{20}});
  std::future<idempotency::Answer> patient;
  ASSERT_TRUE(subject.charge(order, [&] {
    patient = std::async(std::launch::async, [&] { return subject.charge(order); });
    std::stop_source stop;
    const Context context{{.stop = stop.get_token()}};
    auto cancelled = std::async(std::launch::async, [&] {
      return subject.charge({order.scope, order.key, order.fingerprint, &context});
    });
    stop.request_stop();
    EXPECT_EQ(cancelled.get().status, Status::in_progress);
    EXPECT_EQ(patient.wait_for(0s), std::future_status::timeout);
    return "first";
  }));
  for (int step = 0; patient.wait_for(1ms) != std::future_status::ready && step < 10'000; ++step)
    subject.pass(1s);
  const idempotency::Answer answer = patient.get();
  EXPECT_EQ(answer.status, Status::replayed);
  EXPECT_EQ(answer.result, "first");
}

}  // namespace
}  // namespace ballast::test
