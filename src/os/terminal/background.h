#pragma once

#include "os/descriptor.h"

namespace helio::os {

/// Lets a command go on in the background from a point of its choice. It forks when it is made, because open
/// databases and their locks do not survive a fork. Only the child returns. The parent passes signals on, and
/// exits when the child exits or detaches.
class Background {
 public:
  /// Throws Error.
  Background();

  /// Lets the parent exit with 0, and leaves the terminal. Later output goes to `log`.
  void detach(const Descriptor& log);

 private:
  Descriptor to_parent_;
};

/// From now on SIGINT, SIGTERM and SIGHUP kill this process, even while a `Signals` object waits for them.
void stop_catching_signals();

}  // namespace helio::os
