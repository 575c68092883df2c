#pragma once

#include "history/copy/cluster_copier.h"
#include "history/local.h"
#include "run/run.h"
#include "run/target.h"

namespace helio::run {

/// For `history::CopyShared::download_outputs`.
Task<std::string> download_for_history(ray::Dashboard dashboard, std::string job_id, os::Path folder,
                                       uint64_t most);

/// Records one attempt of a run in this machine's history, if the run has a `provenance`. A history that
/// fails is reported once, and never fails the run. The run loop calls these in the order in which they are
/// declared.
class Recording {
 public:
  /// How an attempt ended, as far as the run loop knows.
  struct Ending {
    int exit_code = 0;
    std::string error = {};
    bool is_out_of_time = false;
    std::string time_limit = {};  ///< A sentence on the limit that it has reached.
  };

  Recording(const Run& run, Target& target, int64_t attempt)
      : run_(run), target_(target), attempt_(attempt) {}

  /// Copies in the background, beside all the other calls, until cancelled.
  Task<> work();
  Task<> begin();
  /// The cluster is ready.
  Task<> attach(ray::Dashboard dashboard);
  /// The job has ended, and its head still runs.
  Task<> copy_job();
  /// The cluster's files are about to go.
  Task<> copy_the_rest();
  Task<> close(Ending ending, Outputs& outputs);

  [[nodiscard]] bool has_recorded() const { return is_closed_; }

 private:
  Task<> unless_broken(Task<> step);
  Task<> open();
  Task<> store_what_runs(const Provenance& provenance);
  Task<> open_cluster();
  Task<> link(ray::Dashboard dashboard);
  Task<> end_cluster();
  Task<> store_node_output();
  Task<> until_copied();
  Task<> conclude(Ending ending, Outputs& outputs);
  void set_outcome(const Ending& ending);

  const Run& run_;
  Target& target_;
  int64_t attempt_;
  std::unique_ptr<history::LocalHistory> history_;
  std::unique_ptr<history::CopyShared> shared_;
  std::shared_ptr<history::OpenRun> own_;
  std::unique_ptr<history::ClusterCopier> cluster_;
  std::shared_ptr<history::JobCopier> job_;
  bool is_broken_ = false;
  bool is_copied_ = false;
  bool is_closed_ = false;
  os::Notifier changed_;
};

}  // namespace helio::run
