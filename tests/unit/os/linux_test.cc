#include "os/linux.h"

#include <csignal>

#include "os/files.h"
#include "os/signals.h"
#include "support/check.h"

namespace helio::testing {
namespace {

int64_t free_memory_given(StringMap files) {
  const os::TemporaryFolder root;
  files["proc/meminfo"] = "MemAvailable: 1000 kB\n";
  for (const auto& [name, content] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    os::write_private_file(root.path() / name, content);
  }
  return os::free_memory(root.path());
}

TEST(FreeMemory, IsWithinTheTightestControlGroupAboveThisProcess) {
  EXPECT_EQ(free_memory_given({}), 1'024'000);
  EXPECT_EQ(free_memory_given({{"proc/self/cgroup", "0::/user/job\n"},
                               {"sys/fs/cgroup/user/job/memory.max", "max\n"},
                               {"sys/fs/cgroup/user/memory.max", "5000\n"},
                               {"sys/fs/cgroup/user/memory.stat", "anon 1000\n"}}),
            4000);
  EXPECT_EQ(free_memory_given({{"proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/id\n"},
                               {"sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n"},
                               {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"}}),
            7000);
}

TEST(Signals, LeaveAHangUpIgnoredUnderNohup) {
  const auto before = std::signal(SIGHUP, SIG_IGN);
  const os::Signals signals{SIGHUP};
  EXPECT_EQ(std::signal(SIGHUP, before), SIG_IGN);
}

}  // namespace
}  // namespace helio::testing
