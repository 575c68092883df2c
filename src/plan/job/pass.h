#pragma once

#include <optional>
#include <string>

#include "model/job/job.h"
#include "plan/cluster/pods.h"
#include "plan/core/pass.h"
#include "plan/core/plan.h"
#include "plan/job/losses.h"

namespace helio::plan {

/// The `reason` of an attempt that does not count against `backoffLimit`.
inline constexpr std::string_view kDisrupted = "Disrupted";

struct JobPass : Pass<model::RayJob> {
  JobPass(const model::RayJob& stored, JsonView stored_json, const Inputs& given);

  const model::RayJob& job = object;
  /// The cluster of the current attempt, if it exists.
  std::optional<model::RayCluster> cluster;
  ClusterPods pods;
  /// The Job of this name, which may be left from an earlier RayJob.
  const ResourceView* submitter;
  Losses losses;

  void stamp_status() { status.observed_generation = job.meta.generation; }
  void wait_for(std::string what);

  /// How to ask Ray about the attempt, if its head has an address.
  [[nodiscard]] std::optional<JobQuery> query() const;
  /// Has Ray asked about the attempt. Returns its answer, or null while there is none. Fails the attempt if
  /// the dashboard stays silent.
  const JobReport* ask_ray();
  /// Like `ask_ray`, but returns a silent dashboard or a missing head as an error report.
  const JobReport* ask_for(JobQuery::Purpose purpose);
  /// Tells Ray to stop the job, again and again until it has. Returns like `ask_for`.
  const JobReport* stop();
  /// Fails the attempt once errors like this one have lasted too long.
  void note_silence(const std::string& error);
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

  JobReport no_head_{.query = {}, .message = "the head is not running"};
};

}  // namespace helio::plan
