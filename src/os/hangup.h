#pragma once

#include <functional>

#include "os/files.h"
#include "os/signals.h"

namespace helio::os {

/// While it lives, a closed terminal or pipe does not end the program. The process that the shell knows
/// exits, and a copy of it goes on in the background.
class HangupGuard {
 public:
  /// `open_log` gives the file that the copy prints to. If it throws Error, what it prints is dropped.
  explicit HangupGuard(std::function<Descriptor()> open_log);
  HangupGuard(const HangupGuard&) = delete;
  HangupGuard& operator=(const HangupGuard&) = delete;
  ~HangupGuard();

  /// Run it beside the work. It ends only when cancelled.
  Task<> watch();

 private:
  /// Returns false if the program is in the background already.
  bool go_to_background(int signal);

  std::function<Descriptor()> open_log_;
  Signals signals_;
  bool is_in_background_ = false;
};

}  // namespace helio::os
