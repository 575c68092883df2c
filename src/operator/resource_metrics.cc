#include "operator/resource_metrics.h"

#include "base/formats/exposition.h"
#include "model/job/job.h"
#include "model/kinds.h"
#include "model/service/status.h"
#include "render/labels.h"

namespace helio::op {
namespace {

void add(Exposition& metrics, const std::string& name, const ObjectMeta& object, StringMap labels,
         int64_t value) {
  labels.insert({{"name", object.ref.name}, {"namespace", object.ref.ns}, {"uid", object.ref.uid}});
  metrics.add(name, labels, static_cast<double>(value));
}

void add_cluster(JsonView object, Exposition& metrics) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const auto status = model::ClusterStatus::from(object["status"]);
  const std::string owner = lookup(meta.labels, render::label::kOriginKind);
  add(metrics, "kuberay_cluster_info", meta, {{"owner_kind", owner.empty() ? "None" : owner}}, 1);
  if (const model::Condition* now = status.conditions.find(model::kReady))
    add(metrics, "helio_cluster_ready", meta, {{"reason", now->reason}}, now->status == "True" ? 1 : 0);
  const bool provisioned = status.conditions.is_true(model::kProvisioned);
  add(metrics, "kuberay_cluster_condition_provisioned", meta, {{"condition", provisioned ? "true" : "false"}},
      1);
  if (!provisioned) return;
  const auto created = parse_time(object["metadata"]["creationTimestamp"].text());
  const auto ready = parse_time(status.conditions.find(model::kProvisioned)->last_transition_time);
  if (created && ready)
    add(metrics, "kuberay_cluster_provisioned_duration_seconds", meta, {}, (*ready - *created) / 1s);
}

void add_job(JsonView object, Exposition& metrics) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const auto status = model::JobStatus::from(object["status"]);
  const std::string phase(to_string(status.phase));
  add(metrics, "kuberay_job_info", meta, {}, 1);
  add(metrics, "kuberay_job_deployment_status", meta, {{"deployment_status", phase}}, 1);
  if (!has_ended(status.phase) || !status.start_time || !status.end_time) return;
  const int64_t retries = status.failed - (status.phase == model::JobPhase::kFailed ? 1 : 0);
  add(metrics, "kuberay_job_execution_duration_seconds", meta,
      {{"job_deployment_status", phase}, {"retry_count", std::to_string(retries)}},
      (*status.end_time - *status.start_time) / 1s);
}

void add_service(JsonView object, Exposition& metrics) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const auto conditions = model::Conditions::from(object["status"]["conditions"]);
  const auto label_of = [&](std::string_view type) {
    return StringMap{{"condition", conditions.is_true(type) ? "true" : "false"}};
  };
  add(metrics, "kuberay_service_info", meta, {}, 1);
  add(metrics, "kuberay_service_condition_ready", meta, label_of(model::kReady), 1);
  add(metrics, "kuberay_service_condition_upgrade_in_progress", meta, label_of(model::kUpgradeInProgress), 1);
}

}  // namespace

std::string resource_metrics(const Caches& caches) {
  Exposition metrics;
  caches.for_each_stored([&](const StoredObject& stored) {
    if (stored.kind == model::kRayCluster) add_cluster(stored.parse(), metrics);
    if (stored.kind == model::kRayJob) add_job(stored.parse(), metrics);
    if (stored.kind == model::kRayService) add_service(stored.parse(), metrics);
  });
  return metrics.text();
}

}  // namespace helio::op
