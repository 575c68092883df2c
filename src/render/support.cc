#include "render/support.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/document.h"
#include "model/annotation_reader.h"
#include "model/annotations.h"
#include "model/cron_job/cron_job.h"
#include "model/job/job.h"
#include "model/kinds.h"
#include "model/pool/pool.h"
#include "model/service/service.h"
#include "model/validate.h"
#include "render/labels.h"
#include "render/scheduler.h"

namespace helio::render {
namespace {

/// Without a limit, one typo in `replicas` could flood the shared API server with Pods.
constexpr int64_t kMaxWorkerPods = 20'000;

void check_size(const model::ClusterSpec& spec, Problems& problems) {
  if (spec.desired_worker_pods() <= kMaxWorkerPods) return;
  problems.error(
      std::ranges::max_element(spec.workers, {}, &model::GroupSpec::desired_pods)->path / "replicas",
      fmt::format("makes more than the {} worker Pods that a cluster may have", kMaxWorkerPods), "lower it");
}

void check_cluster(const model::ClusterSpec& spec, const StringMap& labels, const Settings& settings,
                   Problems& problems) {
  check_size(spec, problems);
  if (spec["historyServerOptions"].exists()) {
    problems.warn("history-sidecar", spec.path / "historyServerOptions",
                  "is ignored: the recorder keeps the history without a sidecar, and helio history reads it",
                  "remove it, unless the manifest is also for KubeRay");
  }
  if (settings.workload_scheduling && to_lower(lookup(labels, label::kGangScheduling)) == "true") {
    problems.add({FieldPath() / "metadata" / "labels" / label::kGangScheduling,
                  "Kubernetes workload scheduling (KubernetesWAS) is not supported by this version",
                  "remove the label", Severity::kError, "unsupported"});
  }

  for (const model::GroupSpec* group : spec.groups()) {
    if (group->ray_container()["image"].text().empty()) {
      problems.warn("no-image", group->ray_container_path() / "image",
                    "is missing, so Kubernetes will refuse the Pod",
                    "add one, such as rayproject/ray:2.61.0");
    }
  }
}

/// Warns about local paths. The submitter reads them in its own container, so absolute or mounted ones pass.
void check_code(const model::JobSpec& job, Problems& problems) {
  const bool has_own_submitter =
      job["submitterPodTemplate"]["spec"]["containers"][0]["volumeMounts"].exists() ||
      job.has_own_submitter_command();
  if (job.mode == model::SubmissionMode::kInteractive || has_own_submitter) return;
  for (const std::string& path : model::local_paths_in(parse_yaml_field(job["runtimeEnvYAML"].text()))) {
    if (path.starts_with('/') && job.mode != model::SubmissionMode::kHttp) continue;
    problems.warn(
        "local-path", job.path / "runtimeEnvYAML",
        fmt::format("names {:?}, but kubectl apply uploads none of your files", abbreviate(path, 100)),
        "use helio apply, or give a URL or an absolute path in the image");
  }
}

void check_code(const model::ServiceSpec& service, Problems& problems) {
  const Json config = parse_yaml_field(service.serve_config);
  for (const JsonView application : JsonView(config)["applications"].items()) {
    for (const std::string& path : model::local_paths_in(application["runtime_env"])) {
      if (path.starts_with('/')) continue;
      problems.warn(
          "local-path", FieldPath() / "spec" / "serveConfigV2",
          fmt::format("names {:?}, but kubectl apply uploads none of your files", abbreviate(path, 100)),
          "use helio apply, or give a URL");
    }
  }
}

void check_pool(const model::RayClusterPool& pool, const Settings& settings, Problems& problems) {
  check_cluster(pool.cluster, {}, settings, problems);
  if (!problems.has_errors() && pool.size * (1 + pool.cluster.desired_worker_pods()) > kMaxWorkerPods) {
    problems.error(FieldPath() / "spec" / "size",
                   fmt::format("makes more than the {} Pods that a pool may have", kMaxWorkerPods),
                   "lower it");
  }
}

}  // namespace

Problems check_for_kubernetes(JsonView object, const Settings& settings) {
  const ObjectMeta meta = ObjectMeta::of(object);
  Problems problems;
  std::optional<model::JobSpec> job;
  if (meta.ref.kind == model::kRayService) {
    const auto service = model::ServiceSpec::from(object["spec"]);
    check_code(service, problems);
    check_cluster(service.cluster, meta.labels, settings, problems);
  } else if (meta.ref.kind == model::kRayClusterPool) {
    check_pool(model::RayClusterPool::from(object), settings, problems);
  } else if (meta.ref.kind == model::kRayJob || meta.ref.kind == model::kRayCronJob) {
    job = meta.ref.kind == model::kRayJob ? model::JobSpec::from(object["spec"])
                                          : model::RayCronJob::from(object).job;
    check_code(*job, problems);
    if (job->cluster && !job->selects_cluster) check_cluster(*job->cluster, meta.labels, settings, problems);
  } else if (const std::optional<model::ClusterSpec> spec = model::cluster_spec_in(object)) {
    check_cluster(*spec, meta.labels, settings, problems);
  }
  if (meta.annotations.contains(annotation::kFallback) && is_queued(meta.labels, settings))
    problems.warn("ignored-field", model::annotation_path(annotation::kFallback),
                  "has no effect under Kueue or a batch scheduler, which admits the groups as they are",
                  "remove it; Kueue's own flavors can do the same");
  scheduler_named(settings.batch_scheduler).check(meta, job ? &*job : nullptr, problems);
  problems.file_under("spec");
  return problems;
}

}  // namespace helio::render
