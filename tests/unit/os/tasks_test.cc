#include "os/event_loop.h"
#include "os/process.h"
#include "support/check.h"

namespace helio::testing {
namespace {

Task<> note_when_cancelled(Strings& notes, std::string note) {
  try {
    co_await os::forever();
  } catch (const Error&) {
    notes.emplace_back("cancellation was taken for an Error");
  } catch (...) {
    notes.push_back(note);
    throw;
  }
}

Task<> fail() {
  co_await os::sleep_for(0ms);
  throw Error("failed");
}

TEST(Race, EndsOnlyAfterTheLoserHasUnwoundAtEveryDepth) {
  Strings notes;
  os::block_on(os::race(os::race(note_when_cancelled(notes, "a"), note_when_cancelled(notes, "b")),
                        os::sleep_for(5ms)));
  EXPECT_THAT(notes, UnorderedElementsAre("a", "b"));
}

TEST(TaskGroups, EndWithTheFirstFailure) {
  Strings notes;
  os::TaskGroup group;
  group.spawn(note_when_cancelled(notes, "member"));
  group.spawn(fail());
  EXPECT_EQ(error_of([&] { os::block_on(group.run(note_when_cancelled(notes, "leader"))); }), "failed");
  EXPECT_THAT(notes, UnorderedElementsAre("member", "leader"));
}

TEST(Processes, GiveTheirOutputAndExitCode) {
  const os::Output output =
      os::block_on(os::capture_output({{"/bin/sh", "-c", "echo $A; exit 3"}, {{"A", "a b"}}}, false, 60s));
  EXPECT_EQ(output.text, "a b\n");
  EXPECT_EQ(output.exit_code, 3);
}

TEST(Processes, AreKilledAtTheirTimeoutAndNamedWhenMissing) {
  EXPECT_THAT(error_of([] { os::block_on(os::capture_output({{"/bin/sleep", "1000"}, {}}, false, 10ms)); }),
              HasSubstr("did not end"));
  EXPECT_EQ(error_of([] { os::block_on(os::capture_output({{"/absent"}, {}}, false, 60s)); }),
            "cannot run /absent: No such file or directory");
}

}  // namespace
}  // namespace helio::testing
