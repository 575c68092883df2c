#include "model/cluster/status.h"

#include "model/schema/status_fields.h"

namespace helio::model {
namespace {

template <class Status, class Visit>
void for_each_field(Status& status, const Visit& visit) {
  visit({"state"}, status.state);
  visit({"desiredWorkerReplicas"}, status.desired_workers);
  visit({"minWorkerReplicas"}, status.min_workers);
  visit({"maxWorkerReplicas"}, status.max_workers);
  visit({"availableWorkerReplicas"}, status.available_workers);
  visit({"readyWorkerReplicas"}, status.ready_workers);
  visit({"desiredCPU"}, status.desired_cpu);
  visit({"desiredMemory"}, status.desired_memory);
  visit({"desiredGPU"}, status.desired_gpu);
  visit({"desiredTPU"}, status.desired_tpu);
  visit({"endpoints"}, status.endpoints);
  visit({"head", "podName"}, status.head_pod_name);
  visit({"head", "podIP"}, status.head_pod_ip);
  visit({"head", "serviceName"}, status.head_service_name);
  visit({"head", "serviceIP"}, status.head_service_ip);
  visit({"stateTransitionTimes"}, status.state_transition_times);
  visit({"lastUpdateTime"}, status.last_update_time);
  visit({"observedGeneration"}, status.observed_generation);
}

}  // namespace

ClusterStatus ClusterStatus::from(JsonView json) {
  ClusterStatus status;
  for_each_field(status, StatusReader(json));
  status.conditions = Conditions::from(json["conditions"]);
  return status;
}

Json ClusterStatus::to_json() const {
  Json json = JsonObject();
  for_each_field(*this, StatusWriter(json));
  if (conditions != Conditions()) value_at(json, {"conditions"}) = conditions.to_json();
  return json;
}

}  // namespace helio::model
