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
  /// The Kubernetes Job with the RayJob's name. It may be left over from an earlier RayJob.
  const ResourceView* submitter;
  Losses losses;

  void stamp_status() { status.observed_generation = job.meta.generation; }
  void wait_for(std::string what);

  /// How to ask Ray about the attempt, if its head has an address.
  [[nodiscard]] std::optional<JobQuery> query() const;
  /// Polls Ray for the attempt's status. Returns the answer, or null while there is none. Fails the attempt
  /// if the dashboard stays unreachable.
  const JobReport* ask_ray();
  /// Like `ask_ray`, but returns a silent dashboard or a missing head as an error report.
  const JobReport* ask_for(JobQuery::Purpose purpose);
  /// Asks Ray to stop the job, repeatedly until it has stopped. Returns the same as `ask_for`.
  const JobReport* stop();
  /// Notes a dashboard error, and fails the attempt once errors have lasted `status_check_limit`.
  void note_silence(const std::string& error);
  /// Whether `submitter` belongs to this RayJob.
  [[nodiscard]] bool has_submitter_job() const;
  /// How the submitter, a Job or a sidecar, ended. Nothing while it runs.
  [[nodiscard]] std::optional<Ending> submitter_ending() const;
  /// Records `target` as the attempt's Ray session or head Pod, unless one is stored. Returns the stored one.
  std::optional<std::string> bind_to(const std::string& target);
  [[nodiscard]] std::optional<std::string> bound_to() const;

  /// Adds the deaths of the attempt's Pods to `losses`, and stores them.
  void note_deaths();
  void store_losses(std::optional<Event> event);

  /// Ends the attempt, and the job too unless it may be retried.
  void fail(std::string reason, std::string_view message);
  /// Like `fail`, for a job that died without Ray being able to report it.
  void fail_as_dead(std::string_view message);
  /// Fails an InteractiveMode job that was not submitted within `submit-within`. Returns true if it does.
  bool fail_if_abandoned();
  void complete();

 private:
  [[nodiscard]] std::string attempt() const;

  JobReport no_head_{.query = {}, .message = "the head is not running"};
};

}  // namespace helio::plan
