#pragma once

#include "ray/dashboard.h"
#include "run/local/node_commands.h"

namespace helio::run::local {

/// If `argv[0]` is this, `main` must call `run_as_keeper`.
inline constexpr std::string_view kKeeperName = "helio-kept-cluster";

/// Runs the cluster that standard input describes, until it has been idle for long enough or is told to stop.
int run_as_keeper(const StringMap& environment);

/// A cluster on this machine that outlives the command, in a background process called its keeper. Commands
/// and the keeper talk through files and locks in a private folder. These functions throw Error.
class KeptCluster {
 public:
  KeptCluster(const std::string& name, const StringMap& environment);

  [[nodiscard]] bool exists() const;
  [[nodiscard]] bool is_ready() const;
  /// Reserves the cluster for one run, until this object goes. Returns false if another run has it.
  Task<bool> reserve();
  /// Whether it exists, and was started just as it would be now.
  [[nodiscard]] bool matches(const Workload& workload, const os::Path& ray) const;
  /// Sets how long it may be idle once no run has it.
  void keep_for(Duration idle_time) const;
  void start(const Workload& workload, const os::Path& ray) const;
  Task<> wait_until_ready();
  /// Runs until the keeper has ended, and throws its last words.
  [[nodiscard]] Task<> supervise() const;
  /// Returns once all its processes are gone. Output files that no run has saved are saved first.
  [[nodiscard]] Task<> stop() const;

  /// These two are known once it is ready.
  [[nodiscard]] ray::Dashboard dashboard() const;
  [[nodiscard]] os::Path session_folder() const { return JsonView(record_)["session"].text(); }

 private:
  std::string name_;
  const StringMap& environment_;
  os::Path folder_;
  os::Descriptor reservation_;
  Json record_;
};

}  // namespace helio::run::local
