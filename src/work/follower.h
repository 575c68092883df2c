#pragma once

#include <functional>
#include <optional>

#include "ray/job_log.h"
#include "work/console.h"

namespace helio::work {

/// Copies a submitted job's output until it ends, through lost connections.
class Follower {
 public:
  /// How the job has ended according to someone other than Ray, whose cluster may be gone. Nothing if it has
  /// not.
  using OutcomeLookup = std::function<Task<std::optional<ray::JobInfo>>()>;

  Follower(ray::Dashboard dashboard, std::string id, Console console, OutcomeLookup outcome_lookup = {});

  /// If cancelled, it can be called again and goes on where it was. Throws Error.
  Task<ray::JobInfo> follow();

 private:
  Task<> keep_tailing();
  Task<> unless_ray_fails(Task<> copying);
  Task<> await_end();
  Task<> ask_ray();
  Task<> look_up_outcome();
  Task<> copy_the_rest();

  ray::Dashboard dashboard_;
  std::string id_;
  Console console_;
  OutcomeLookup outcome_lookup_;
  ray::JobLog log_;
  std::optional<ray::JobInfo> end_;
  std::optional<Instant> silent_since_;
  std::string pending_reason_;
};

}  // namespace helio::work
