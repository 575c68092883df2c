#pragma once

#include <optional>
#include <string>

#include "model/job/job.h"
#include "plan/cluster/pods.h"
#include "plan/core/plan.h"
#include "plan/job/losses.h"

namespace helio::plan {

/// The `reason` of an attempt that does not count against `backoffLimit`.
inline constexpr std::string_view kDisrupted = "Disrupted";

/// One pass over a RayJob: what is known, and the status and plan that are being made from it.
struct JobPass {
  JobPass(const model::RayJob& stored, const Inputs& given);

  const model::RayJob& job;
  const Inputs& inputs;
  /// The cluster of the current attempt, if it exists.
  std::optional<model::RayCluster> cluster;
  ClusterPods pods;
  /// The Job of this name, which may be left from an earlier RayJob.
  const ResourceView* submitter;
  Losses losses;
  model::JobStatus status;
  Plan plan;

  bool reached(Time moment) { return plan.reached(moment, inputs.now); }
  void wait_for(std::string what);

  /// How to ask Ray about the attempt, if its head has an address.
  [[nodiscard]] std::optional<JobQuery> query() const;
  /// Has Ray asked about the attempt. Returns its answer, or null while there is none. Fails the attempt if
  /// the dashboard stays silent.
  const JobReport* ask_ray();
  /// Tries once. Returns how that went, or null until then.
  const JobReport* run_errand(JobQuery::Errand errand);
  /// Whether `submitter` is this job's.
  [[nodiscard]] bool has_submitter_job() const;
  /// Of this job's submitter, be that a Job or a container.
  [[nodiscard]] std::optional<Ending> submitter_ending() const;
  /// Records that the attempt goes to `target`, unless it has gone somewhere already. Returns where.
  std::optional<std::string> bind_to(const std::string& target);
  [[nodiscard]] std::optional<std::string> bound_to() const;

  /// Adds the deaths of the attempt's Pods to `losses`, and stores them.
  void note_deaths();
  void store_losses(std::optional<Event> event);

  /// Ends the attempt, and the job too unless it may be retried.
  void fail(std::string reason, std::string_view message);
  /// The same for a job that has died without Ray being able to say so.
  void fail_as_dead(std::string_view message);
  /// Fails a job that Ray does not have if its client has let `submit-within` run out. Returns whether it
  /// has.
  bool fail_if_abandoned();
  void complete();

 private:
  [[nodiscard]] std::string attempt() const;
  void note_silence(const std::string& error);

  JobReport no_head_{.query = {}, .message = "the head is not running"};
};

}  // namespace helio::plan
