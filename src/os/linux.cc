#include "os/linux.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <nss.h>
#include <poll.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>

#include "base/error.h"
#include "os/files.h"
#include "os/process.h"

namespace helio::os {
namespace {

namespace fs = std::filesystem;

std::string read_if_there(const Path& path) {
  try {
    return read_file(path);
  } catch (const Error&) {
    return {};
  }
}

/// The number after `key` in a file of "key number" lines.
std::optional<int64_t> number_after(const std::string& text, std::string_view key) {
  for (const auto& line : split(text, '\n')) {
    const Strings words = split(line, ' ');
    if (words.size() > 1 && words[0] == key) return parse_integer(words[1]);
  }
  return std::nullopt;
}

int64_t count_gpus() {
  int64_t count = 0;
  std::error_code unreadable;
  for (const auto& device : fs::directory_iterator("/dev", unreadable)) {
    const std::string name = device.path().filename();
    if (name.starts_with("nvidia") && parse_integer(name.substr(std::string_view("nvidia").size()))) ++count;
  }
  return count;
}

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

[[noreturn]] void become(const Strings& command, const sigset_t& signal_mask) {
  constexpr int kCannotRun = 127;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::sigprocmask(SIG_SETMASK, &signal_mask, nullptr);
  // Give the command its own process group, because Ray signals its whole group when it exits.
  ::setpgid(0, 0);
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::execv(command.at(0).c_str(), to_argv(command).data());
  write_all(STDERR_FILENO, fmt::format("cannot run {}: {}\n", command[0], last_system_error()));
  ::_exit(kCannotRun);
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

int64_t free_memory(const Path& root) {
  int64_t free = number_after(read_file(root / "proc/meminfo"), "MemAvailable:").value_or(0) * 1024;
  // Each line is "id:controllers:path", and version 2 names no controllers.
  for (const auto& line : split(read_if_there(root / "proc/self/cgroup"), '\n')) {
    const bool unified = line.starts_with("0::");
    const size_t path_at = line.find(":/");
    if (path_at == std::string::npos || !(unified || contains(line.substr(0, path_at), "memory"))) continue;
    // A limit on any ancestor counts, and inside a container only the topmost folder may exist.
    for (Path group = line.substr(path_at + 1);; group = group.parent_path()) {
      const Path folder = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory") / group.relative_path();
      const auto limit =
          parse_integer(trim(read_if_there(folder / (unified ? "memory.max" : "memory.limit_in_bytes"))));
      const auto used = number_after(read_if_there(folder / "memory.stat"), unified ? "anon" : "total_rss");
      if (limit) free = std::min(free, *limit - used.value_or(0));
      if (!group.has_relative_path()) break;
    }
  }
  return free;
}

Machine inspect_machine() {
  cpu_set_t usable{};
  ::sched_getaffinity(0, sizeof usable, &usable);
  std::error_code missing;
  const auto shared = fs::space("/dev/shm", missing);
  return {.cpus = CPU_COUNT(&usable),
          .gpus = count_gpus(),
          .free_memory_bytes = free_memory("/"),
          .free_shared_memory_bytes = missing ? 0 : static_cast<int64_t>(shared.available)};
}

Footprint own_footprint() {
  const Strings pages = split(read_if_there("/proc/self/statm"), ' ');
  std::error_code unreadable;
  return {
      .cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
      .resident_bytes = pages.size() < 2 ? 0 : parse_integer(pages[1]).value_or(0) * ::sysconf(_SC_PAGESIZE),
      .descriptors =
          std::distance(fs::directory_iterator("/proc/self/fd", unreadable), fs::directory_iterator())};
}

void prepare_host_lookup() {
#ifdef HELIO_STATIC
  __nss_configure_lookup("hosts", "files dns");
#endif
}

std::string system_authorities_file() {
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (::access(file, R_OK) == 0) return file;
  }
  return "";
}

void set_keep_alive_delay(int socket, int seconds) {
  ::setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &seconds, sizeof seconds);
}

void close_other_descriptors(posix_spawn_file_actions_t& actions) {
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
}

std::string own_program() { return "/proc/self/exe"; }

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
  if (leader == 0) become(command, original);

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
