#pragma once

#include "history/copy/dashboard_pages.h"
#include "history/copy/node_copier.h"
#include "ray/dashboard.h"

namespace helio::history {

/// How to reach a cluster's head.
struct HeadLink {
  ray::Dashboard dashboard;
  std::optional<net::Url> gcs = {};
  net::OpenPipe gcs_pipe = {};  ///< If the GCS cannot be reached directly.
  std::optional<net::TlsOptions> gcs_tls = {};
};

/// What the copiers of all clusters share.
struct CopyShared {
  Archive& archive;
  os::Path scratch;  ///< For downloads on their way to the store.
  /// Downloads up to so many bytes of an ended job's output files into the folder. Returns why some are
  /// missing, if so.
  std::function<Task<std::string>(ray::Dashboard, std::string job_id, os::Path folder, uint64_t most)>
      download_outputs;
  // Each scope gets its own turns, so that one namespace's slow clusters do not hold up the others.
  os::FairSemaphore large_reads{6, 12};
  os::FairSemaphore state_reads{8, 16};
  os::FairSemaphore code_downloads{4, 12};
  os::FairSemaphore output_downloads{8, 24};
  PageCopier pages = {};
};

/// Records one Ray job: its request, code, status, failed tasks and output files. Nodes copy its log.
class JobCopier {
 public:
  /// What a job needs from its cluster.
  class Cluster {
   public:
    virtual ~Cluster() = default;
    [[nodiscard]] virtual const std::string& id() const = 0;
    /// Null while no head runs.
    [[nodiscard]] virtual const HeadLink* head() const = 0;
    /// Returns once all nodes have copied what their logs hold now, or after a short time.
    virtual Task<> catch_up(NodeCopier::Depth depth) = 0;
    /// Why the last round has failed on a node that has this job's log. Empty if it has not.
    [[nodiscard]] virtual std::string trouble_with_log(const std::string& job_id) const = 0;
    /// Saves Ray's lists of jobs, nodes, actors and tasks, and the use of resources, if it can.
    virtual Task<> copy_state() = 0;
    /// Returns once no head will answer again.
    virtual Task<> until_gone() = 0;
  };

  /// `is_claimed` says that the caller concludes and closes the run, as for a RayJob.
  JobCopier(std::string id, std::shared_ptr<OpenRun> run, bool is_claimed, Cluster& cluster,
            CopyShared& shared)
      : id_(std::move(id)),
        run_(std::move(run)),
        is_claimed_(is_claimed),
        cluster_(cluster),
        shared_(shared) {}

  /// Returns once all is copied.
  Task<> run();
  /// Takes Ray's record of the job.
  void observe(JsonView in_ray);
  /// Has the last copy made now, even if the job has not ended, and waits for it.
  Task<> finish();
  /// Asks for the job's status now, as the head is about to go.
  void hurry() { changed_.notify(); }
  /// Says that the head has gone, and its jobs with it.
  void note_lost();
  /// Stops recording, for a job that has turned out to be a RayJob's, or another cluster's.
  void abandon();

  [[nodiscard]] const std::shared_ptr<OpenRun>& open_run() const { return run_; }
  /// Ray's last record of the job, without secrets. Null if it was never seen.
  [[nodiscard]] const Json& in_ray() const { return in_ray_; }
  [[nodiscard]] bool is_claimed() const { return is_claimed_; }

  bool copies_files = true;  ///< False if the caller stores the request, the code and the output files.

 private:
  [[nodiscard]] bool has_ended() const;
  Task<> follow();
  Task<> poll();
  Task<> copy_request();
  Task<> copy_code();
  Task<> copy_failed_tasks();
  Task<> download_outputs(ray::Dashboard dashboard, os::Path folder, std::string& trouble);
  Task<> copy_outputs();
  Task<> copy_request_at_last();
  Task<> copy_the_rest();
  Task<> close();

  std::string id_;
  std::shared_ptr<OpenRun> run_;
  bool is_claimed_;
  Cluster& cluster_;
  CopyShared& shared_;
  Json in_ray_;
  Json unsaved_request_;
  Strings packages_;  ///< Those that are still to be copied.
  std::optional<Instant> finish_by_;
  bool has_asked_ = false;
  bool is_lost_ = false;
  bool is_forgotten_ = false;  ///< A head that runs no longer knows the job.
  bool is_abandoned_ = false;
  bool is_done_ = false;
  os::Notifier changed_;
};

/// Identifies a job among all that a cluster has run, also if its submission id is used again.
std::string job_key(const std::string& cluster_id, JsonView in_ray);
/// The submission id or, for a driver that was started in another way, Ray's id.
std::string id_of_job(JsonView in_ray);

}  // namespace helio::history
