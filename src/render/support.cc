#include "render/support.h"

#include "model/job.h"
#include "model/kinds.h"
#include "render/labels.h"
#include "render/services.h"

namespace helio::render {
namespace {

void refuse_if(bool used, const FieldPath& path, Problems& problems) {
  if (used) problems.error(path, "is not supported by this version", "remove it");
}

void check_cluster(const model::RayCluster& cluster, const Settings& settings, Problems& problems) {
  const model::ClusterSpec& spec = cluster.spec;
  for (const std::string_view field : {"networkPolicy", "historyServerOptions"}) {
    refuse_if(spec[field].exists(), spec.path / field, problems);
  }
  refuse_if(spec["tlsOptions"]["enabled"].is_true(), spec.path / "tlsOptions", problems);
  if (spec["gcsFaultToleranceOptions"]["backend"].text() == "rocksdb") {
    problems.error(spec.path / "gcsFaultToleranceOptions" / "backend",
                   "rocksdb is not supported by this version", "use Redis");
  }
  if (settings.workload_scheduling &&
      to_lower(lookup(cluster.meta.labels, label::kGangScheduling)) == "true") {
    problems.error(FieldPath() / "metadata" / "labels" / label::kGangScheduling,
                   "Kubernetes workload scheduling (KubernetesWAS) is not supported by this version",
                   "remove the label");
  }

  if (wants_serve_service(cluster) && !JsonView(serve_service(cluster))["spec"]["ports"].exists()) {
    problems.error(spec.head.ray_container_path() / "ports", "has none for the serve Service",
                   "name a port serve, or serve-something");
  }
  for (const model::GroupSpec* group : spec.groups()) {
    if (group->ray_container()["image"].text().empty()) {
      problems.warn(group->ray_container_path() / "image", "is missing, so Kubernetes will refuse the Pod",
                    "add one, such as rayproject/ray:2.54.0");
    }
  }
}

}  // namespace

Problems check_for_kubernetes(JsonView object, const Settings& settings) {
  Problems problems;
  if (object["kind"].text() == model::kRayCluster) {
    check_cluster(model::RayCluster::from(object), settings, problems);
    return problems;
  }
  const auto job = model::RayJob::from(object);
  const FieldPath spec = FieldPath() / "spec";
  if (job.spec.mode == model::SubmissionMode::kSidecar) {
    problems.error(spec / "submissionMode", "SidecarMode is not supported by this version", "use K8sJobMode");
  }
  refuse_if(job.spec["deletionStrategy"].exists(), spec / "deletionStrategy", problems);
  if (job.spec.cluster && !job.spec.selects_cluster) {
    check_cluster({.meta = job.meta, .spec = *job.spec.cluster, .status = {}}, settings, problems);
  }
  return problems;
}

}  // namespace helio::render
