#pragma once

#include <termios.h>

#include <optional>
#include <string>
#include <string_view>

#include "os/task.h"

namespace helio::os {

/// Shows `text` on the last line of the terminal, in place of what it showed before. Empty text erases the
/// line, as any other output must do first. Does nothing unless standard error is a terminal.
void show_progress(std::string_view text);

struct TerminalSize {
  int columns = 0;
  int rows = 0;

  bool operator==(const TerminalSize&) const = default;
};

/// Zero if `fd` is not a terminal.
TerminalSize terminal_size(int fd);

/// While it exists, standard input delivers each key as it is pressed, Ctrl-C included, and echoes nothing.
class RawTerminal {
 public:
  RawTerminal();
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;
  ~RawTerminal();

 private:
  termios before_{};
};

/// Returns what standard input has ready, which may be nothing, or nullopt at its end. Never blocks.
std::optional<std::string> read_ready_input();

/// Prints `question` on standard error, and waits for a line from the terminal. Returns whether that says
/// yes. Unlike a plain read, it can be cancelled.
Task<bool> ask_on_terminal(std::string question);

}  // namespace helio::os
