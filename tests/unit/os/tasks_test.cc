#include <sys/ioctl.h>

#include <array>

#include "os/event_loop.h"
#include "os/output.h"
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

TEST(Output, CanBeCancelledWhileNobodyReads) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const os::Descriptor reader(ends[0]);
  const os::Descriptor writer(ends[1]);
  std::string text(size_t{1} << 20U, 'x');
  os::block_on(os::race(os::drain_to(writer.get(), text), os::sleep_for(20ms)));
  int waiting = 0;
  ASSERT_EQ(::ioctl(reader.get(), FIONREAD, &waiting), 0);
  EXPECT_EQ(text.size() + static_cast<size_t>(waiting), size_t{1} << 20U);
}

Task<> note_size_once_written(int reader, const std::string& text, size_t& size) {
  for (int waiting = 0; waiting == 0; ::ioctl(reader, FIONREAD, &waiting)) co_await os::sleep_for(1ms);
  size = text.size();
}

TEST(Output, DoesNotMoveTheRestOfTheTextAfterEachWrite) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const os::Descriptor reader(ends[0]);
  const os::Descriptor writer(ends[1]);
  std::string text(size_t{1} << 20U, 'x');
  size_t size = 0;
  os::block_on(os::race(os::drain_to(writer.get(), text), note_size_once_written(reader.get(), text, size)));
  EXPECT_EQ(size, size_t{1} << 20U);
}

}  // namespace
}  // namespace helio::testing
