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
};

/// A command and all its descendants, which end with it, with this object, or with this program, even if that
/// is killed. It is out of reach of the terminal's Ctrl-C.
class GuardedProcess {
 public:
  /// Both its output streams are appended to `log`, or else go to our standard error.
  GuardedProcess(const Command& command, const std::optional<Path>& log);
  GuardedProcess(const GuardedProcess&) = delete;
  GuardedProcess& operator=(const GuardedProcess&) = delete;
  /// Returns once all of them are gone.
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

/// Runs a command for its standard output; its standard error is ours. Kills it and throws at `timeout`.
Task<Output> capture_output(Command command, bool pass_standard_input, std::optional<Duration> timeout);

/// From the status that `waitpid` gives.
int exit_code(int wait_status);
/// Pointers into `words`, ended by a null one.
std::vector<char*> to_argv(const Strings& words);

}  // namespace helio::os
