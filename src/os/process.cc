#include "os/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "base/error.h"
#include "os/event_loop.h"
#include "os/guard/guard.h"
#include "os/platform.h"

namespace helio::os {
namespace {

namespace asio = boost::asio;

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw Error("cannot make a pipe: {}", last_system_error());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

class Spawner {
 public:
  Spawner() {
    ::posix_spawn_file_actions_init(&actions_);
    ::posix_spawnattr_init(&attributes_);
  }
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner() {
    ::posix_spawn_file_actions_destroy(&actions_);
    ::posix_spawnattr_destroy(&attributes_);
  }

  void redirect(int stream, int to) { ::posix_spawn_file_actions_adddup2(&actions_, to, stream); }
  void open(int stream, const Path& path, int flags) {
    ::posix_spawn_file_actions_addopen(&actions_, stream, path.c_str(), flags, S_IRUSR | S_IWUSR);
  }
  void in_own_session() { ::posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSID); }

  pid_t spawn(const std::string& program, const Strings& argv, const StringMap& environment) {
    close_other_descriptors(actions_, attributes_);
    Strings variables;
    for (const auto& [name, value] : environment) variables.push_back(fmt::format("{}={}", name, value));
    pid_t pid = 0;
    // POSIX lets posix_spawn report a missing program only by exit code 127, as it does under qemu-user.
    if (::access(program.c_str(), X_OK) == 0) {
      errno = ::posix_spawn(&pid, program.c_str(), &actions_, &attributes_, to_argv(argv).data(),
                            to_argv(variables).data());
    }
    if (errno != 0) throw Error("cannot run {}: {}", program, last_system_error());
    return pid;
  }

 private:
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

/// Waits for the child to exit and sets `pid` to 0. `child_ended` must exist before the child starts.
Task<int> reap(pid_t& pid, Signals& child_ended) {
  int status = 0;
  while (::waitpid(pid, &status, WNOHANG) == 0) co_await child_ended.wait();
  pid = 0;
  co_return exit_code(status);
}

void reap_now(pid_t pid) {
  while (::waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
}

/// A child process that is killed on destruction if it is still running.
struct Child {
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (pid == 0) return;
    ::kill(pid, SIGKILL);
    reap_now(pid);
  }

  Signals ended{SIGCHLD};
  pid_t pid = 0;
};

Task<> collect(Child& child, Descriptor pipe, Output& output) {
  asio::posix::stream_descriptor stream(event_loop(), pipe.release());
  boost::system::error_code end_of_output;
  co_await asio::async_read(stream, asio::dynamic_buffer(output.text, kMaxTextFileBytes),
                            asio::redirect_error(asio::use_awaitable, end_of_output));
  stream.close();
  output.exit_code = co_await reap(child.pid, child.ended);
}

}  // namespace

GuardedProcess::GuardedProcess(const Command& command, const std::optional<Path>& log)
    : child_ended_{SIGCHLD} {
  Pipe lifeline = make_pipe();
  Spawner spawner;
  spawner.redirect(STDIN_FILENO, lifeline.read_end.get());
  if (log) spawner.open(STDERR_FILENO, *log, O_WRONLY | O_CREAT | O_APPEND);
  spawner.redirect(STDOUT_FILENO, STDERR_FILENO);
  spawner.in_own_session();
  Strings argv = {std::string(kGuardName)};
  for (const auto& [path, folder] : command.mounts) argv.insert(argv.end(), {kMountFlag, folder, path});
  argv.insert(argv.end(), command.argv.begin(), command.argv.end());
  pid_ = spawner.spawn(own_program(), argv, command.environment);
  lifeline_ = std::move(lifeline.write_end);
}

void start_daemon(std::string_view role, const StringMap& environment, std::string_view input,
                  const Path& log) {
  const Pipe pipe = make_pipe();
  Spawner spawner;
  spawner.redirect(STDIN_FILENO, pipe.read_end.get());
  spawner.open(STDERR_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC);
  spawner.redirect(STDOUT_FILENO, STDERR_FILENO);
  spawner.in_own_session();
  spawner.spawn(own_program(), {std::string(role)}, environment);
  write_all(pipe.write_end.get(), input);
}

GuardedProcess::~GuardedProcess() {
  ::close(lifeline_.release());
  if (pid_ != 0) reap_now(pid_);
}

Task<int> GuardedProcess::wait() { return reap(pid_, child_ended_); }

Task<Output> capture_output(Command command, bool pass_standard_input, std::optional<Duration> timeout) {
  Pipe pipe = make_pipe();
  Spawner spawner;
  spawner.redirect(STDOUT_FILENO, pipe.write_end.get());
  if (!pass_standard_input) spawner.open(STDIN_FILENO, "/dev/null", O_RDONLY);
  if (!command.error_file.empty())
    spawner.open(STDERR_FILENO, command.error_file, O_WRONLY | O_CREAT | O_TRUNC);
  Child child;
  child.pid = spawner.spawn(command.argv.at(0), command.argv, command.environment);
  ::close(pipe.write_end.release());

  Output output;
  Task<> limit = timeout ? sleep_for(*timeout) : forever();
  Task<> collecting = collect(child, std::move(pipe.read_end), output);
  co_await race(std::move(collecting), std::move(limit));
  if (child.pid != 0)
    throw Error("{} did not end within {} seconds", command.argv[0], timeout.value_or(0s) / 1s);
  co_return output;
}

int exit_code(int wait_status) {
  return WIFSIGNALED(wait_status) ? kKilledBySignal + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

std::vector<char*> to_argv(const Strings& words) {
  std::vector<char*> pointers;
  for (const auto& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace helio::os
