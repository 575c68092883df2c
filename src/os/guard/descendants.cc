#include "os/guard/descendants.h"

#include <algorithm>
#include <set>

namespace helio::os {

std::vector<pid_t> Descendants::update(const std::vector<ProcessEntry>& processes) {
  std::map<pid_t, int64_t> found;
  std::set<pid_t> parents = {ancestor_};
  // A session has its leader's PID. If the ancestor does not lead its own, that one also holds strangers.
  std::set<pid_t> sessions = {ancestor_};
  const auto ancestor = std::ranges::find(processes, ancestor_, &ProcessEntry::pid);
  const pid_t ancestors_session = ancestor == processes.end() ? ancestor_ : ancestor->session;
  const auto belongs = [&](const ProcessEntry& process) {
    const auto seen = start_times_.find(process.pid);
    return (seen != start_times_.end() && seen->second == process.started_at) ||
           parents.contains(process.parent) || sessions.contains(process.session);
  };
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const ProcessEntry& process : processes) {
      if (process.pid == ancestor_ || found.contains(process.pid) || !belongs(process)) continue;
      found.emplace(process.pid, process.started_at);
      parents.insert(process.pid);
      if (process.session != ancestors_session) sessions.insert(process.session);
      has_grown = true;
    }
  }
  start_times_ = std::move(found);
  std::vector<pid_t> pids;
  pids.reserve(start_times_.size());
  for (const auto& [pid, started_at] : start_times_) pids.push_back(pid);
  return pids;
}

}  // namespace helio::os
