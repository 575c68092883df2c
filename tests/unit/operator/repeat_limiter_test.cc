#include "operator/repeat_limiter.h"

#include "support/check.h"

namespace helio::testing {
namespace {

class Repeats : public ::testing::Test {
 protected:
  /// Makes the write as soon as it may. Returns how long it had to wait.
  Duration write(size_t content = 0) {
    limiter.begin_pass(owner, meta, now);
    const auto hold = limiter.hold_on(owner, {1, content}, now);
    const Duration wait = hold ? hold->until - now : 0s;
    now += wait;
    limiter.count(owner, {1, content}, now);
    return wait;
  }

  void loop() {
    for (int i = 0; i < 20; ++i) write();
  }

  op::RepeatLimiter limiter;
  kube::WorkKey owner{"RayCluster", "ns", "c"};
  ObjectMeta meta = ObjectMeta::of(stored_cluster());
  Instant now;
};

TEST_F(Repeats, WaitLongerAndLongerUpToFiveMinutes) {
  for (const int seconds : {0, 0, 0, 0, 0, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300})
    EXPECT_EQ(write() / 1s, seconds);
}

TEST_F(Repeats, AreNotWritesThatDifferOrComeSeldom) {
  for (size_t i = 0; i < 50; ++i) EXPECT_EQ(write(i % 2), 0s);
  for (size_t i = 0; i < 50; ++i, now += 30s) EXPECT_EQ(write(), 0s);
}

TEST_F(Repeats, AreForgivenAtAnEditButNotAtOneOfOurOwn) {
  loop();
  limiter.follow_generation(owner, ++meta.generation);
  EXPECT_EQ(write(), 5min);
  ++meta.generation;
  EXPECT_EQ(write(), 0s);
}

}  // namespace
}  // namespace helio::testing
