#include "os/terminal/background.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include <boost/asio/io_context.hpp>

#include "base/error.h"
#include "os/event_loop.h"
#include "os/process.h"

namespace helio::os {
namespace {

constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP};

pid_t& background_child() {
  static pid_t pid = 0;
  return pid;
}

void pass_signal_on(int number) { ::kill(background_child(), number); }

[[noreturn]] void wait_for_child(const Descriptor& from_child) {
  for (const int number : kEndingSignals) {
    if (std::signal(number, pass_signal_on) == SIG_IGN) static_cast<void>(std::signal(number, SIG_IGN));
  }
  char byte = 0;
  int status = 0;
  // std::signal makes these calls go on after a signal.
  if (::read(from_child.get(), &byte, 1) != 1) ::waitpid(background_child(), &status, 0);
  // Without destructors, since the child still needs the temporary files.
  ::_exit(exit_code(status));
}

}  // namespace

Background::Background() {
  using Context = boost::asio::io_context;
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw Error("cannot go to the background: {}", last_system_error());
  const Descriptor from_child(ends[0]);
  to_parent_ = Descriptor(ends[1]);
  event_loop().notify_fork(Context::fork_prepare);
  const pid_t child = background_child() = ::fork();
  if (child > 0) {
    to_parent_ = Descriptor();
    wait_for_child(from_child);
  }
  event_loop().notify_fork(child == 0 ? Context::fork_child : Context::fork_parent);
  if (child < 0) throw Error("cannot go to the background: {}", last_system_error());
}

void Background::detach(const Descriptor& log) {
  const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  ::setsid();
  ::dup2(nothing.get(), STDIN_FILENO);
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(log.get(), fd);
  // The parent may have been killed.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  [[maybe_unused]] const ssize_t written = ::write(to_parent_.get(), "", 1);
  to_parent_ = Descriptor();
}

void stop_catching_signals() {
  for (const int number : kEndingSignals) {
    if (std::signal(number, SIG_DFL) == SIG_IGN) static_cast<void>(std::signal(number, SIG_IGN));
  }
}

}  // namespace helio::os
