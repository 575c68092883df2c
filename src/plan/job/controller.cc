#include "plan/core/controller.h"

#include "plan/job/job.h"
#include "plan/job/lookup.h"
#include "render/labels.h"

namespace helio::plan {
namespace {

std::vector<Watch> watches(const render::Settings& /*settings*/) {
  return {{"batch/v1", "Job", render::label::kOriginKind},
          {"v1", "Pod", render::label::kOriginKind},
          {"v1", "Secret", render::label::kOriginKind}};
}

void wake_jobs_on(const std::string& ns, const std::string& cluster, const Observed& observed,
                  const Wake& wake) {
  for (const StoredObject* job : observed.indexed(model::kRayJob, ns, cluster)) wake(job->name);
}

void on_object(const Change<StoredObject>& change, const Observed& observed, const Wake& wake) {
  const StoredObject& cluster = change.latest();
  if (cluster.kind != model::kRayCluster) return;
  wake_jobs_on(change.ns, cluster.name, observed, wake);
  if (cluster.controller.uid.empty() && cluster.origin.kind == model::kRayJob) wake(cluster.origin.name);
  // A job that has just claimed a cluster does not name it in its status yet.
  if (change.is_edit() && change.before->controller != cluster.controller &&
      cluster.controller.kind == model::kRayJob)
    wake(cluster.controller.name);
}

void on_pod(const Change<PodView>& change, const Observed& observed, const Wake& wake) {
  const PodView& pod = change.latest();
  const bool has_just_died = pod.death && (!change.is_edit() || change.before->death != pod.death);
  // Once the cluster is gone, a job may be waiting for its last Pods.
  if (pod.is_head || has_just_died || observed.find(model::kRayCluster, change.ns, pod.cluster) == nullptr)
    wake_jobs_on(change.ns, pod.cluster, observed, wake);
}

void on_resource(const ResourceView& resource, const Observed& /*observed*/, const Wake& wake) {
  // A submitter Job has the name of its RayJob, whether or not it has an owner reference.
  if (resource.ref.kind == "Job") wake(resource.ref.name);
  if (resource.controller.kind == "Job" && (resource.ending || resource.trouble))
    wake(resource.controller.name);
}

/// A Pod can die and be deleted between two passes of its job, so the death must be remembered.
bool needs_death_of(const std::string& ns, const PodView& pod, const Observed& observed) {
  const StoredObject* cluster = observed.find(model::kRayCluster, ns, pod.cluster);
  return cluster != nullptr && cluster->uid == pod.cluster_uid &&
         !observed.indexed(model::kRayJob, ns, pod.cluster).empty();
}

void add_metrics(JsonView object, Exposition& metrics) {
  const auto status = model::JobStatus::from(object["status"]);
  const std::string phase(to_string(status.phase));
  add_metric(metrics, "kuberay_job_info", object, {});
  add_metric(metrics, "kuberay_job_deployment_status", object, {{"deployment_status", phase}});
  if (!has_ended(status.phase) || !status.start_time || !status.end_time) return;
  const int64_t retries = status.failed - (status.phase == model::JobPhase::kFailed ? 1 : 0);
  add_metric(metrics, "kuberay_job_execution_duration_seconds", object,
             {{"job_deployment_status", phase}, {"retry_count", std::to_string(retries)}},
             (*status.end_time - *status.start_time) / 1s);
}

}  // namespace

const Controller& job_controller() {
  static const Controller controller{
      .kind = model::job_kind(),
      .plan = plan_job,
      .watches = watches,
      .index_key = [](JsonView job) { return job["status"]["rayClusterName"].text(); },
      .on_object = on_object,
      .on_pod = on_pod,
      .on_resource = on_resource,
      .on_pods_settled = wake_jobs_on,
      .needs_death_of = needs_death_of,
      .add_metrics = add_metrics,
      .resync = 10h,
      .is_required = true};
  return controller;
}

}  // namespace helio::plan
