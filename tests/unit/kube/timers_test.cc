// The client's state machines, on a virtual clock.

#include "kube/events.h"
#include "kube/leader_election.h"
#include "kube/watch/progress.h"
#include "kube/wire.h"
#include "kube/work_queue.h"
#include "support/check.h"

namespace helio::testing {
namespace {

using Ending = kube::WatchProgress::Ending;
using Step = kube::WatchProgress::Step;

Instant at(Duration elapsed) { return Instant(1000h + elapsed); }

kube::WorkKey key(const std::string& name) { return {"Kind", "ns", name}; }

TEST(WatchProgress, ResumesWithoutAListUnlessItsVersionIsGone) {
  kube::WatchProgress progress(false);
  EXPECT_EQ(progress.resource_version(), "");
  progress.listed("5");
  progress.saw("9");
  for (const Ending ending : {Ending::kClosed, Ending::kUnreachable, Ending::kRefused, Ending::kTimedOut}) {
    progress.end(ending, at(0s), 0);
    EXPECT_EQ(progress.step(), Step::kWatch);
  }
  progress.end(Ending::kVersionUnavailable, at(0s), 0);
  EXPECT_EQ(progress.step(), Step::kList);
  EXPECT_EQ(progress.resource_version(), "9");
  EXPECT_EQ(progress.end(Ending::kVersionUnavailable, at(0s), 0), 0ms);
  EXPECT_EQ(progress.resource_version(), "");
}

TEST(WatchProgress, BacksOffWithJitterAndCalmsDown) {
  kube::WatchProgress progress(false);
  for (const Duration delay : {800ms, 1600ms, 3200ms, 6400ms, 12800ms, 25600ms, 30000ms}) {
    EXPECT_EQ(progress.end(Ending::kUnreachable, at(0s), 0), delay);
  }
  EXPECT_EQ(progress.end(Ending::kUnreachable, at(0s), 0.5), 45s);
  EXPECT_EQ(progress.end(Ending::kUnreachable, at(2min), 0), 800ms);
}

TEST(WatchProgress, CountsAnEmptyWatchThatEndsAtOnceAsAFailure) {
  kube::WatchProgress progress(false);
  progress.listed("5");
  progress.begin(at(0s));
  EXPECT_EQ(progress.end(Ending::kClosed, at(999ms), 0), 800ms);
  progress.begin(at(0s));
  EXPECT_EQ(progress.end(Ending::kClosed, at(1s), 0), 0ms);
}

TEST(WatchProgress, FallsBackToAPlainListOnlyIfTheServerIsTheReason) {
  kube::WatchProgress progress(true);
  progress.end(Ending::kUnreachable, at(0s), 0);
  EXPECT_EQ(progress.step(), Step::kStreamedList);
  EXPECT_EQ(progress.end(Ending::kRefused, at(0s), 0), 0ms);
  EXPECT_EQ(progress.step(), Step::kList);
}

TEST(Retries, NeedAWholeRetryAfterAndNeverRepeatADoubtfulWrite) {
  const auto after = [](const std::string& method, int status, const std::string& header) {
    return kube::retry_delay({.method = method, .target = "/"},
                             net::Response{status, {{"retry-after", header}}});
  };
  EXPECT_EQ(after("POST", 429, "2"), 2s);
  EXPECT_EQ(after("GET", 500, "0"), 0s);
  EXPECT_EQ(after("GET", 429, ""), std::nullopt);
  EXPECT_EQ(after("GET", 429, "1.5"), std::nullopt);
  EXPECT_EQ(after("GET", 409, "1"), std::nullopt);
  EXPECT_EQ(after("POST", 504, "1"), std::nullopt);

  const net::NetworkError reset(net::NetworkError::Kind::kBroken, "reset");
  EXPECT_EQ(kube::retry_delay({.target = "/"}, reset), 1s);
  EXPECT_EQ(kube::retry_delay({.method = "DELETE", .target = "/"}, reset), std::nullopt);
}

TEST(TokenBucket, AllowsABurstAndThenItsRate) {
  kube::TokenBucket bucket(10, 2);
  for (const Duration wait : {0ms, 0ms, 100ms, 200ms}) EXPECT_EQ(bucket.reserve(at(0s)), wait);
  for (const Duration wait : {0ms, 0ms, 100ms}) EXPECT_EQ(bucket.reserve(at(1h)), wait);
}

TEST(WorkQueue, RunsAKeyOnceAtATimeAndOnceMoreIfAddedMeanwhile) {
  kube::WorkQueue queue;
  for (const char* name : {"a", "b", "a"}) queue.add(key(name));
  EXPECT_EQ(queue.take(at(0s)), key("a"));
  queue.add(key("a"));
  queue.add(key("a"));
  EXPECT_EQ(queue.take(at(0s)), key("b"));
  EXPECT_EQ(queue.take(at(0s)), std::nullopt);
  queue.succeeded(key("a"));
  EXPECT_EQ(queue.take(at(0s)), key("a"));
  queue.succeeded(key("a"));
  EXPECT_EQ(queue.take(at(0s)), std::nullopt);
}

TEST(WorkQueue, KeepsTheEarlierOfTwoTimers) {
  kube::WorkQueue queue;
  for (const Duration delay : {9s, 3s, 6s}) queue.add_at(key("a"), at(delay));
  EXPECT_EQ(queue.take(at(2s)), std::nullopt);
  EXPECT_EQ(queue.take(at(3s)), key("a"));
  EXPECT_EQ(queue.next_timer(), std::nullopt);
}

TEST(WorkQueue, DoublesTheDelayAfterEachFailureUntilASuccess) {
  kube::WorkQueue queue;
  Instant now = at(0s);
  const auto delay_after_failure = [&] {
    queue.failed(key("a"), now);
    const Duration delay = must(queue.next_timer()) - now;
    now += delay;
    EXPECT_EQ(queue.take(now), key("a"));
    return delay;
  };
  for (const Duration delay : {5ms, 10ms, 20ms}) EXPECT_EQ(delay_after_failure(), delay);
  for (int i = 0; i < 70; ++i) delay_after_failure();
  EXPECT_EQ(delay_after_failure(), 1min);
  queue.succeeded(key("a"));
  EXPECT_EQ(delay_after_failure(), 5ms);
}

TEST(WorkQueue, SpreadsOutAStormOfFailures) {
  kube::WorkQueue queue;
  for (int i = 0; i < 200; ++i) queue.failed(key(std::to_string(i)), at(0s));
  int due = 0;
  while (queue.take(at(1s))) ++due;
  EXPECT_EQ(due, 110);
}

TEST(Leases, ExpireByOurOwnClockFromTheirLastChange) {
  kube::LeaseCandidate candidate("ns", "lease", "me", {});
  const Json theirs = yaml(
      "spec: {holderIdentity: them, leaseDurationSeconds: 15, leaseTransitions: 4, renewTime: "
      "'1999-01-01T00:00:00.000000Z'}");
  const Json renewed = with(theirs, "spec: {renewTime: '1999-01-01T00:00:02.000000Z'}");
  EXPECT_EQ(candidate.claim(theirs, at(0s), Time(1'000'000h)), std::nullopt);
  EXPECT_EQ(candidate.claim(renewed, at(14s), {}), std::nullopt);
  EXPECT_EQ(candidate.claim(renewed, at(28s), {}), std::nullopt);

  const Json taken = must(candidate.claim(renewed, at(29s), {}));
  EXPECT_TRUE(candidate.holds(taken));
  EXPECT_EQ(must(candidate.claim(taken, at(31s), {})).at_pointer("/spec/leaseTransitions"), 5);
  EXPECT_TRUE(kube::LeaseCandidate("ns", "lease", "next", {})
                  .claim(kube::LeaseCandidate::released(taken, {}), at(0s), {}));
}

TEST(Leases, NeedTimingsThatLeaveRoomToRenew) {
  EXPECT_THROW(kube::LeaseCandidate("ns", "l", "me", {.lease = 10s, .renew_deadline = 10s}), Error);
  EXPECT_THROW(kube::LeaseCandidate("ns", "l", "me", {.renew_deadline = 2400ms, .retry = 2s}), Error);
}

kube::Occurrence occurrence(const std::string& reason, const std::string& note = "") {
  return {.regarding = {"v1", "Pod", "ns", "p", "uid"}, .reporter = "test", .reason = reason, .note = note};
}

TEST(Events, RepeatsAreCountedInMemoryAndWrittenSeldom) {
  kube::EventSeries series("instance");
  EXPECT_FALSE(must(series.record(occurrence("A", "one"), at(0s), {})).as_object().contains("series"));
  EXPECT_EQ(must(series.record(occurrence("A", "two"), at(0s), {})).at_pointer("/series/count"), 2);
  for (Duration elapsed = 5min; elapsed < 30min; elapsed += 5min) {
    EXPECT_EQ(series.record(occurrence("A"), at(elapsed), {}), std::nullopt);
    EXPECT_THAT(series.sweep(at(elapsed)), IsEmpty());
  }
  EXPECT_EQ(series.sweep(at(30min)).at(0).at_pointer("/series/count"), 7);
  series.record(occurrence("A"), at(30min), {});
  EXPECT_EQ(series.sweep(at(36min)).at(0).at_pointer("/series/count"), 8);
  EXPECT_FALSE(must(series.record(occurrence("A"), at(37min), {})).as_object().contains("series"));
}

TEST(Events, EachObjectHasABudget) {
  kube::EventSeries series("instance");
  for (int i = 0; i < 25; ++i) EXPECT_TRUE(series.record(occurrence(std::to_string(i)), at(0s), {}));
  EXPECT_FALSE(series.record(occurrence("More"), at(299s), {}));
  EXPECT_TRUE(series.record(occurrence("More"), at(301s), {}));

  kube::Occurrence warning = occurrence("Trouble");
  warning.is_warning = true;
  EXPECT_TRUE(series.record(warning, at(301s), {}));
}

}  // namespace
}  // namespace helio::testing
