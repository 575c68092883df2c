#include <libproc.h>
#include <poll.h>
#include <sys/proc.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <optional>

#include "base/error.h"
#include "os/files.h"
#include "os/guard/descendants.h"
#include "os/guard/guard.h"
#include "os/process.h"

namespace helio::os {
namespace {

/// macOS has no subreaper, so the guard looks this often for processes that may lose their parent.
constexpr int kListingPeriodMilliseconds = 200;

/// The living processes that this user may inspect.
std::vector<ProcessEntry> list_processes() {
  constexpr int kRoomForNewProcesses = 256;
  std::vector<pid_t> pids(static_cast<size_t>(::proc_listallpids(nullptr, 0) + kRoomForNewProcesses));
  const int count = ::proc_listallpids(pids.data(), static_cast<int>(pids.size() * sizeof(pid_t)));
  pids.resize(static_cast<size_t>(std::max(count, 0)));
  std::vector<ProcessEntry> processes;
  for (const pid_t pid : pids) {
    proc_bsdinfo info{};
    if (pid <= 1 || ::proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, sizeof info) <= 0) continue;
    const pid_t session = ::getsid(pid);
    if (session < 0 || info.pbi_status == SZOMB) continue;
    processes.push_back(
        {.pid = pid,
         .parent = static_cast<pid_t>(info.pbi_ppid),
         .session = session,
         .started_at = static_cast<int64_t>((info.pbi_start_tvsec * 1'000'000) + info.pbi_start_tvusec)});
  }
  return processes;
}

/// Stops them all before it kills any, so that none can fork a child that no listing ties to its parent.
void kill_descendants(Descendants& descendants) {
  std::vector<pid_t> stopped;
  for (std::vector<pid_t> found; (found = descendants.update(list_processes())) != stopped;) {
    for (const pid_t pid : found) ::kill(pid, SIGSTOP);
    stopped = std::move(found);
  }
  const auto is_killed = [](pid_t pid) { return ::kill(pid, SIGKILL) == 0; };
  while (std::ranges::count_if(descendants.update(list_processes()), is_killed) > 0) ::poll(nullptr, 0, 1);
}

volatile std::sig_atomic_t is_told_to_end = 0;

void note_signal(int number) {
  if (number != SIGCHLD) is_told_to_end = 1;
}

}  // namespace

bool can_mount_folders() { return false; }

int run_as_guard(Strings command) {
  sigset_t mask{};
  ::sigprocmask(SIG_BLOCK, nullptr, &mask);
  // Each of these also interrupts `poll`.
  for (const int number : {SIGCHLD, SIGTERM, SIGINT, SIGHUP})
    static_cast<void>(std::signal(number, note_signal));

  const pid_t leader = ::fork();
  if (leader < 0) throw Error("cannot start a process: {}", last_system_error());
  if (leader == 0) become_guarded_command(command, mask);

  Descendants descendants(::getpid());
  std::optional<int> code;
  pollfd lifeline{STDIN_FILENO, POLLIN, 0};
  while (!code && is_told_to_end == 0 && ::poll(&lifeline, 1, kListingPeriodMilliseconds) <= 0) {
    descendants.update(list_processes());
    if (int status = 0; ::waitpid(leader, &status, WNOHANG) == leader) code = exit_code(status);
  }
  kill_descendants(descendants);
  return code.value_or(kKilledBySignal + SIGKILL);
}

}  // namespace helio::os
