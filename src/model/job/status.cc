#include "model/job/status.h"

#include <algorithm>
#include <array>

#include "model/schema/status_fields.h"

namespace helio::model {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(JobPhase::kUnknown)> kPhaseNames = {
    "",       "Initializing",     "Waiting",    "Running",   "Complete",
    "Failed", "ValidationFailed", "Suspending", "Suspended", "Retrying"};

template <class Status, class Visit>
void for_each_field(Status& status, const Visit& visit) {
  visit({"jobStatus"}, status.ray_status);
  visit({"reason"}, status.reason);
  visit({"message"}, status.message);
  visit({"jobId"}, status.job_id);
  visit({"rayClusterName"}, status.cluster_name);
  visit({"dashboardURL"}, status.dashboard_url);
  visit({"startTime"}, status.start_time);
  visit({"endTime"}, status.end_time);
  visit({"rayJobInfo", "startTime"}, status.ray_start_time);
  visit({"rayJobInfo", "endTime"}, status.ray_end_time);
  visit({"jobStatusCheckFailureStartTime"}, status.check_failing_since);
  visit({"succeeded"}, status.succeeded);
  visit({"failed"}, status.failed);
  visit({"observedGeneration"}, status.observed_generation);
}

/// For Flux's kstatus. They follow from the rest and are never read back, since KubeRay's CRD prunes them.
Conditions conditions_of(const JobStatus& status) {
  Conditions conditions;
  const Time at = status.end_time.value_or(status.start_time.value_or(Time()));
  const std::string phase(to_string(status.phase));
  const std::string message = abbreviate(status.message.substr(0, status.message.find('\n')), 200);
  if (status.phase == JobPhase::kFailed || status.phase == JobPhase::kValidationFailed) {
    conditions.set(kStalled, true, phase, message, at);
  } else if (status.phase != JobPhase::kComplete && status.phase != JobPhase::kRunning &&
             status.phase != JobPhase::kSuspended) {
    conditions.set(kReconciling, true, phase.empty() ? "New" : phase, message, at);
  }
  return conditions;
}

}  // namespace

std::string_view to_string(JobPhase phase) {
  return phase == JobPhase::kUnknown ? "Unknown" : kPhaseNames.at(static_cast<size_t>(phase));
}

JobStatus JobStatus::from(JsonView json) {
  JobStatus status;
  for_each_field(status, StatusReader(json));
  const auto* name = std::ranges::find(kPhaseNames, json["jobDeploymentStatus"].text());
  status.phase = static_cast<JobPhase>(name - kPhaseNames.begin());
  status.cluster_status = ClusterStatus::from(json["rayClusterStatus"]);
  return status;
}

Json JobStatus::to_json() const {
  Json json = JsonObject();
  const StatusWriter write(json);
  write({"jobDeploymentStatus"}, std::string(to_string(phase)));
  for_each_field(*this, write);
  value_at(json, {"rayClusterStatus"}) = cluster_status.to_json();
  if (JsonArray list = conditions_of(*this).to_json(); !list.empty())
    value_at(json, {"conditions"}) = std::move(list);
  return json;
}

}  // namespace helio::model
