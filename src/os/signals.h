#pragma once

#include <initializer_list>
#include <memory>

#include "os/task.h"

namespace helio::os {

/// Catches the given signals for as long as it exists. Signals that arrive between waits are queued.
class Signals {
 public:
  Signals(std::initializer_list<int> numbers);
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  Task<> wait();
  /// Waits for SIGINT or SIGTERM only. A closing terminal or pipe may send its signal more than once.
  Task<> wait_for_request_to_stop();
  /// The signal that ended the last wait, or 0.
  [[nodiscard]] int last() const { return last_; }

 private:
  struct Set;
  std::unique_ptr<Set> set_;
  int last_ = 0;
};

}  // namespace helio::os
