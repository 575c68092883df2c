#include "os/terminal/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include <fmt/format.h>

#include "base/text.h"
#include "os/event_loop.h"

namespace helio::os {

void show_progress(std::string_view text) {
  constexpr Duration kShortestPause = 100ms;
  constexpr int kUsualColumns = 80;
  static std::optional<Instant> shown_at;
  if (text.empty() ? !shown_at : shown_at > monotonic_now() - kShortestPause) return;
  shown_at.reset();
  // A command that runs in the background must not draw over the shell's prompt.
  const pid_t foreground = ::tcgetpgrp(STDERR_FILENO);
  if (::isatty(STDERR_FILENO) == 0 || (foreground > 0 && foreground != ::getpgrp())) return;
  if (!text.empty()) shown_at = monotonic_now();
  // A line that wraps could not be erased.
  const int columns = terminal_size(STDERR_FILENO).columns;
  const auto width = static_cast<size_t>((columns > 4 ? columns : kUsualColumns) - 1);
  const std::string line = fmt::format("\r\x1b[K{}", abbreviate(printable(text), width));
  static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
}

TerminalSize terminal_size(int fd) {
  winsize size{};
  ::ioctl(fd, TIOCGWINSZ, &size);
  return {size.ws_col, size.ws_row};
}

RawTerminal::RawTerminal() {
  ::tcgetattr(STDIN_FILENO, &before_);
  termios raw = before_;
  ::cfmakeraw(&raw);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

RawTerminal::~RawTerminal() { ::tcsetattr(STDIN_FILENO, TCSANOW, &before_); }

std::optional<std::string> read_ready_input() {
  // Poll instead of using Asio, which would make the descriptor non-blocking for the parent shell too.
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (::poll(&input, 1, 0) <= 0) return "";
  std::string bytes(size_t{32} << 10U, '\0');
  const ssize_t size = ::read(STDIN_FILENO, bytes.data(), bytes.size());
  if (size < 0 && (errno == EINTR || errno == EAGAIN)) return "";
  if (size <= 0) return std::nullopt;
  bytes.resize(static_cast<size_t>(size));
  return bytes;
}

Task<bool> ask_on_terminal(std::string question) {
  show_progress("");
  const std::string prompt = printable(question, "\n") + " (y/n) ";
  static_cast<void>(std::fwrite(prompt.data(), 1, prompt.size(), stderr));
  std::string answer;
  while (!contains(answer, "\n")) {
    co_await sleep_for(50ms);
    const std::optional<std::string> typed = read_ready_input();
    if (!typed) co_return false;
    answer += *typed;
  }
  co_return is_one_of(to_lower(trim(answer)), {"y", "yes"});
}

}  // namespace helio::os
