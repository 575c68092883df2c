#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/time.h"
#include "os/files.h"
#include "os/signals.h"

namespace helio::os {

/// A shell reports death by a signal as this plus the signal's number, and so do we.
inline constexpr int kKilledBySignal = 128;

struct Command {
  Strings argv;  ///< The first is the program's path. No shell is involved.
  StringMap environment;
  StringMap mounts = {};  ///< For a GuardedProcess: folders, by the paths at which only it sees them.
  Path error_file = {};   ///< For `capture_output`: where stderr goes, in place of ours.
};

/// Starts this program again under the name `role`, in the background, where it outlives its terminal and
/// this process. It gets `input` on its standard input, and writes to `log`.
void start_daemon(std::string_view role, const StringMap& environment, std::string_view input,
                  const Path& log);

/// Runs a command under a guard process that kills all its descendants when the command ends, this object is
/// destroyed, or this program dies (even by SIGKILL). Ctrl-C in the terminal does not reach the command.
class GuardedProcess {
 public:
  /// The command's stdout and stderr are appended to `log` if given, and otherwise go to our stderr.
  GuardedProcess(const Command& command, const std::optional<Path>& log);
  GuardedProcess(const GuardedProcess&) = delete;
  GuardedProcess& operator=(const GuardedProcess&) = delete;
  /// Kills the command and its descendants, and blocks until all are gone.
  ~GuardedProcess();

  /// The command's exit code.
  Task<int> wait();

 private:
  Signals child_ended_;
  Descriptor lifeline_;
  pid_t pid_ = 0;
};

struct Output {
  int exit_code = 0;
  std::string text;
};

/// Runs a command and returns its stdout; stderr is passed through. Kills it and throws after `timeout`.
Task<Output> capture_output(Command command, bool pass_standard_input, std::optional<Duration> timeout);

/// Converts a `waitpid` status to an exit code.
int exit_code(int wait_status);
/// Returns a null-terminated array of pointers into `words`.
std::vector<char*> to_argv(const Strings& words);

}  // namespace helio::os
