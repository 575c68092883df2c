#pragma once

#include <fstream>
#include <optional>

#include "ray/job_log.h"
#include "run/target.h"

namespace helio::run {

/// Copies a submitted job's output until the job ends, and reconnects if the connection is lost.
class Follower {
 public:
  Follower(Target& target, ray::Dashboard dashboard, std::string id);

  /// If cancelled, it can be called again and goes on where it was. Throws Error.
  Task<ray::JobInfo> follow();

 private:
  Task<> keep_tailing();
  Task<> copy_first_lines();
  Task<> copy_log_file();
  Task<> unless_ray_fails(Task<> copying);
  Task<> await_end();
  Task<> ask_ray();
  Task<> ask_target();
  Task<> copy_the_rest();

  Target& target_;
  ray::Dashboard dashboard_;
  std::string id_;
  os::Console console_;
  ray::JobLog log_;
  os::Path log_path_;  ///< Set if the log is a file on this machine.
  std::ifstream log_file_;
  std::string unwritten_;
  std::optional<ray::JobInfo> end_;
  std::optional<Instant> silent_since_;
  std::string status_;  ///< As Ray last gave it.
  os::Notifier status_changed_;
  std::string pending_reason_;
  Instant began_ = os::monotonic_now();
};

}  // namespace helio::run
