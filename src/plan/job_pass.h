#pragma once

#include <optional>

#include "model/job.h"
#include "plan/plan.h"

namespace helio::plan {

/// One pass over a RayJob: what is known, and the status and plan that are being made from it.
struct JobPass {
  JobPass(const model::RayJob& stored, const Inputs& given);

  const model::RayJob& job;
  const Inputs& inputs;
  /// The cluster of the current attempt, if it exists.
  std::optional<model::RayCluster> cluster;
  /// The Job of this name, which may be left from an earlier RayJob.
  const Companion* submitter;

  model::JobStatus status;
  Plan plan;

  bool reached(Time moment) { return plan.reached(moment, inputs.now); }

  /// How to ask Ray about the attempt, if its head has an address.
  [[nodiscard]] std::optional<JobQuery> query() const;
  /// Has Ray asked about the attempt. Returns its answer, or null while there is none. Fails the attempt if
  /// the dashboard stays silent.
  const JobReport* ask_ray();

  /// The submitter, if it is this job's and has ended.
  [[nodiscard]] const Companion* ended_submitter() const;

  /// Ends the attempt, and the job too unless it may be retried.
  void fail(std::string reason, std::string message);
  void complete();

  /// Deletes the attempt's cluster if the job made it. Returns whether it is gone.
  bool delete_cluster();

 private:
  void note_silence(const std::string& error);
};

}  // namespace helio::plan
