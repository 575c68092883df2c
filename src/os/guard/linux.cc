#include "os/linux.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "base/error.h"
#include "os/files.h"
#include "os/guard/guard.h"
#include "os/process.h"

namespace helio::os {
namespace {

namespace fs = std::filesystem;

std::vector<pid_t> own_children() {
  std::vector<pid_t> children;
  std::error_code vanished;
  for (auto entry = fs::directory_iterator("/proc", vanished); entry != fs::directory_iterator();
       entry.increment(vanished)) {
    const auto pid = parse_integer(entry->path().filename().string());
    if (!pid) continue;
    // "pid (name) state parent ...", where the name may hold anything.
    const std::string stat = read_if_there(entry->path() / "stat");
    const Strings fields = split(stat.substr(stat.rfind(')') + 1), ' ');
    if (fields.size() > 1 && parse_integer(fields[1]) == ::getpid())
      children.push_back(static_cast<pid_t>(*pid));
  }
  return children;
}

/// As a subreaper we inherit orphans, so no descendants remain once we have no children. Only direct children
/// are signalled, because their PIDs cannot be reused before we reap them.
void kill_descendants() {
  do {
    const std::vector<pid_t> children = own_children();
    for (const pid_t child : children) ::kill(child, SIGKILL);
    for (const pid_t child : children) ::waitpid(child, nullptr, 0);
  } while (::waitpid(-1, nullptr, WNOHANG) >= 0);
}

void check(bool has_worked, std::string_view what) {
  if (!has_worked) throw Error("cannot {}: {}", what, last_system_error());
}

Path path_of(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

void bind(const Path& source, const Path& target) {
  check(::mount(source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr) == 0,
        "mount " + target.string());
}

/// Gives this process mounts of its own. Without privileges that takes a user namespace, with the same user.
void unshare_mounts() {
  const uid_t user = ::geteuid();
  const gid_t group = ::getegid();
  constexpr std::string_view kPurpose =
      "mount a folder, which needs user namespaces (--mount FOLDER:PATH needs none if PATH is FOLDER's own "
      "full path)";
  if (::unshare(CLONE_NEWNS) != 0) {
    check(::unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
              ::mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0,
          kPurpose);
    write_private_file("/proc/self/setgroups", "deny");
    write_private_file("/proc/self/uid_map", fmt::format("{0} {0} 1", user));
    write_private_file("/proc/self/gid_map", fmt::format("{0} {0} 1", group));
  }
  check(::mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0, kPurpose);
}

/// Covers `folder` with a writable one that has the same entries.
void cover(const Path& folder) {
  const Descriptor original(::open(folder.c_str(), O_PATH | O_CLOEXEC));
  const std::vector<fs::directory_entry> entries{fs::directory_iterator(folder), fs::directory_iterator()};
  check(::mount("tmpfs", folder.c_str(), "tmpfs", 0, "mode=755") == 0, "cover " + folder.string());
  // A process keeps its old root when that is covered, but ".." leads to the new one.
  const Path top = folder == "/" ? Path("/..") : folder;
  for (const fs::directory_entry& entry : entries) {
    const Path source = path_of(original) / entry.path().filename();
    const Path target = top / entry.path().filename();
    if (fs::is_symlink(source)) {
      fs::copy_symlink(source, target);
      continue;
    }
    if (fs::is_directory(source)) {
      fs::create_directory(target);
    } else {
      write_private_file(target, "");
    }
    bind(source, target);
  }
  if (folder == "/") check(::chroot(top.c_str()) == 0, "change the root folder");
}

void mount_folder(const Path& folder, const Path& path) {
  const Path here = fs::current_path();
  Path nearest = path;
  while (!fs::exists(nearest)) nearest = nearest.parent_path();
  // Covering a folder that the user writes to would hide new files from other processes, so there the mount
  // point is really made.
  const bool is_covered = nearest != path && (nearest == "/" || ::access(nearest.c_str(), W_OK) != 0);
  if (is_covered) cover(fs::canonical(nearest));
  fs::create_directories(path);
  bind(folder, path);
  fs::current_path(here);
}

}  // namespace

bool can_mount_folders() { return true; }

int run_as_guard(Strings command) {
  if (command.at(0) == kMountFlag) unshare_mounts();
  for (; command.at(0) == kMountFlag; command.erase(command.begin(), command.begin() + 3))
    mount_folder(command.at(1), command.at(2));
  ::prctl(PR_SET_NAME, std::string(kGuardName).c_str());
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t caught{};
  sigset_t original{};
  for (const int number : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) ::sigaddset(&caught, number);
  ::sigprocmask(SIG_BLOCK, &caught, &original);
  const Descriptor signals(::signalfd(-1, &caught, SFD_CLOEXEC));

  const pid_t leader = ::fork();
  if (leader < 0) throw Error("cannot start a process: {}", last_system_error());
  if (leader == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    become_guarded_command(command, original);
  }

  std::optional<int> code;
  std::array<pollfd, 2> watched = {{{STDIN_FILENO, POLLIN, 0}, {signals.get(), POLLIN, 0}}};
  while (!code) {
    if (::poll(watched.data(), watched.size(), -1) < 0) continue;
    signalfd_siginfo received{};
    if (watched[0].revents != 0 || ::read(signals.get(), &received, sizeof received) < 0) break;
    if (received.ssi_signo != SIGCHLD) break;
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == leader) code = exit_code(status);
    }
  }
  kill_descendants();
  return code.value_or(kKilledBySignal + SIGKILL);
}

}  // namespace helio::os
