#include "os/guard/guard.h"

#include <fcntl.h>

#include <fmt/format.h>

#include "os/files.h"
#include "os/process.h"

namespace helio::os {

void become_guarded_command(const Strings& command, const sigset_t& signal_mask) {
  constexpr int kCannotRun = 127;
  ::sigprocmask(SIG_SETMASK, &signal_mask, nullptr);
  // Give the command its own process group, because Ray signals its whole group when it exits.
  ::setpgid(0, 0);
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::execv(command.at(0).c_str(), to_argv(command).data());
  write_all(STDERR_FILENO, fmt::format("cannot run {}: {}\n", command[0], last_system_error()));
  ::_exit(kCannotRun);
}

}  // namespace helio::os
