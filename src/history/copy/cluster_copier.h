#pragma once

#include "history/copy/job_copier.h"
#include "history/copy/ray_state.h"

namespace helio::history {

/// Records one Ray cluster while it runs, on any target: its nodes' logs, its state and use of resources, and
/// a run for each job on it.
class ClusterCopier final : public NodeCopier::Cluster, public JobCopier::Cluster {
 public:
  ClusterCopier(std::shared_ptr<OpenRun> run, CopyShared& shared) : run_(std::move(run)), shared_(shared) {}

  /// Returns some time after `end`, once all is copied. It does not close the cluster's own run.
  Task<> run();
  /// Says that no head will answer again. Nodes that are left are copied one last time.
  void end();

  void set_head(std::optional<HeadLink> head);
  /// Says that the head has gone with all its state.
  void note_jobs_lost();
  void add_node(const NodeFacts& facts, std::unique_ptr<LogFiles> files);
  [[nodiscard]] bool has_node(const std::string& name) const { return nodes_.contains(name); }
  /// Copies all of a node's logs now, as it is about to go.
  void hurry_node(const std::string& name);
  void remove_node(const std::string& name);

  /// Closes the runs of jobs that an earlier recorder followed, and that Ray no longer has. Throws Error.
  Task<> close_forgotten_jobs();
  /// Records the job with this submission id in `run`, and not as a run of its own.
  std::shared_ptr<JobCopier> claim(const std::string& id, const std::shared_ptr<OpenRun>& run);

  [[nodiscard]] const std::shared_ptr<OpenRun>& open_run() const { return run_; }
  /// As in the last sample, by node.
  [[nodiscard]] const std::map<std::string, double>& idle_gpus() const { return idle_gpus_; }
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] const std::string& id() const override { return run_->record.id; }
  [[nodiscard]] const HeadLink* head() const override { return head_ ? &*head_ : nullptr; }
  Task<> catch_up(NodeCopier::Depth depth) override;
  [[nodiscard]] std::string trouble_with_log(const std::string& job_id) const override;
  Task<> copy_state() override;
  Task<> until_gone() override;
  Task<bool> learn_of_job(std::string id) override;
  std::shared_ptr<OpenRun> run_of(const std::string& submission_id) override;
  void wake(const std::set<std::string>& pids) override;

  /// Whether a submission id is a RayJob's, which may not have claimed it yet.
  std::function<bool(const std::string&)> is_reserved = [](const std::string&) { return false; };

 private:
  struct Node {
    NodeFacts facts;
    std::shared_ptr<NodeCopier> copier;
  };

  Task<> supervise();
  Task<> keep_sampling();
  Task<> sample_usage();
  Task<> read_state();
  /// Whether this entry of Ray's list is a job that is neither being recorded nor recorded already.
  [[nodiscard]] bool is_news(JsonView in_ray) const;
  /// Returns false if it is too early to tell whether the job is recorded already.
  Task<bool> take_job(Json in_ray);
  Task<> follow_job(std::string id, std::shared_ptr<JobCopier> job);
  Task<> follow_node(std::shared_ptr<NodeCopier> node);

  std::shared_ptr<OpenRun> run_;
  CopyShared& shared_;
  std::optional<HeadLink> head_;
  std::map<std::string, Node> nodes_;
  NodeNames names_;
  std::map<std::string, std::shared_ptr<JobCopier>> jobs_;
  std::set<std::string> known_ids_;  ///< Those that `learn_of_job` need not ask about again.
  std::set<std::string> taken_keys_;
  std::map<std::string, double> idle_gpus_;
  size_t tasks_running_ = 0;
  bool has_ended_ = false;
  bool has_listed_jobs_ = false;
  Instant head_silent_until_ = {};
  os::Semaphore learning_{1};
  os::Semaphore sampling_{1};
  os::Notifier changed_;
  os::TaskGroup tasks_;
};

}  // namespace helio::history
