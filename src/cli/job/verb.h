#pragma once

#include "cli/kube_verb.h"
#include "remote/head.h"
#include "work/follower.h"
#include "work/outputs.h"

namespace helio::cli {

/// A verb about jobs: RayJobs, or those of a dashboard that `--cluster-name` or `--address` names.
class JobVerb : public KubeVerb {
 protected:
  void declare_dashboard(Flags& flags);
  /// Whether the flags name a dashboard.
  [[nodiscard]] bool has_dashboard() const { return !cluster_name_.empty() || !address_.empty(); }
  [[nodiscard]] const std::string& cluster_name() const { return cluster_name_; }
  /// Throws UsageError.
  void check_dashboard_flags() const;
  /// The way to a RayJob's dashboard or, without one, to the one that the flags name.
  Task<ray::Dashboard> dashboard(std::optional<ObjectRef> ray_job);
  work::Follower::OutcomeLookup outcome_lookup(const std::optional<ObjectRef>& ray_job);
  /// How later commands name this job, with the flags that lead to it.
  std::string handle(const std::optional<ObjectRef>& ray_job, const std::string& id);

  /// Returns the exit code. Ctrl-C ends `work` and has `on_detach` say how to come back.
  static Task<int> until_detached(Task<int> work, std::function<void()> on_detach);
  static void say_how_to_come_back(const std::string& handle);
  /// Says so unless the job has succeeded, and returns the exit code.
  static int report_end(const std::string& id, const ray::JobInfo& end);
  /// Throws Error if nothing answers at `--address`.
  Task<> require_answer(const ray::Dashboard& way);
  /// Of a RayJob's job or, without one, of the job with this id.
  Task<> bring_outputs(std::optional<ObjectRef> ray_job, ray::Dashboard way, std::string id,
                       work::OutputFolder& folder, work::Retrieval& result);

 private:
  [[nodiscard]] net::Headers extra_headers() const;

  std::string cluster_name_;
  std::string address_;
  std::string headers_;
  std::string verify_ = "true";
  std::optional<remote::Head> head_;
};

}  // namespace helio::cli
