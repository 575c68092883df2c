#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <vector>

namespace helio::os {

struct ProcessEntry {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t session = 0;
  int64_t started_at = 0;  ///< In any unit. It tells a process from a later one with the same PID.
};

/// Follows the descendants of a process through repeated listings of all processes, for kernels that give
/// orphans to init. An orphan is found if an earlier listing had it, or if it shares a descendant's session.
class Descendants {
 public:
  explicit Descendants(pid_t ancestor) : ancestor_(ancestor) {}

  /// Returns the descendants that are in this listing.
  std::vector<pid_t> update(const std::vector<ProcessEntry>& processes);

 private:
  pid_t ancestor_;
  std::map<pid_t, int64_t> start_times_;
};

}  // namespace helio::os
