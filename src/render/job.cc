#include "render/job.h"

#include <fmt/core.h>

#include "embedded/submit_py.h"
#include "layout/ports.h"
#include "model/kinds.h"
#include "render/auth.h"
#include "render/container.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/object.h"
#include "render/services.h"

namespace helio::render {
namespace {

constexpr int64_t kSubmitterRetries = 2;

Json default_submitter_template(const model::GroupSpec& head) {
  // Kueue counts on exactly these amounts.
  const JsonObject resources{{"requests", JsonObject{{"cpu", "500m"}, {"memory", "200Mi"}}},
                             {"limits", JsonObject{{"cpu", "1"}, {"memory", "1Gi"}}}};
  Json pod;
  array_at(pod, {"spec", "containers"})
      .emplace_back(JsonObject{{"name", "ray-job-submitter"},
                               {"image", head.ray_container()["image"].text()},
                               {"resources", resources}});
  // It runs the head's image, so it needs the same means to pull it and to land on a node.
  for (const std::string_view field : {"imagePullSecrets", "tolerations"}) {
    const JsonView inherited = JsonView(head.pod_template)["spec"][field];
    if (inherited.exists()) value_at(pod, {"spec", field}) = inherited.json();
  }
  return pod;
}

/// The request travels as one argument, so neither the shell nor the kubelet reads what is in it.
void set_submit_command(Json& container, const model::RayJob& job, const Settings& settings) {
  set_python_command(container, embedded::submit_py, settings);
  array_at(container, {"args"})
      .emplace_back(escape_expansion(to_json_text(model::submission(job.spec, job.status.job_id))));
}

}  // namespace

Json job_cluster(const model::RayJob& job) {
  Json cluster = owned_object(model::kRayApiVersion, model::kRayCluster, job.status.cluster_name,
                              job.meta.labels, job.meta);
  set_labels(cluster, origin_labels(job.meta));
  set_labels(cluster, {{label::kSubmissionMode,
                        model::submission_mode_names().at(static_cast<size_t>(job.spec.mode))}});
  StringMap annotations = job.meta.annotations;
  annotations.erase(kSubmittedTo);
  annotations.erase(kLastApplied);
  set_annotations(cluster, annotations);
  value_at(cluster, {"spec"}) = job.spec["rayClusterSpec"].json();
  return cluster;
}

std::string dashboard_url(const model::RayCluster& cluster, const Settings& settings) {
  // The name of a headless Service stands for the Pod itself.
  const bool headless = JsonView(head_service(cluster, settings))["spec"]["clusterIP"].text() == "None";
  return fmt::format(
      "{}:{}", head_service_host(cluster, settings),
      headless ? layout::dashboard_port(cluster.spec) : dashboard_service_port(cluster, settings));
}

Json submitter_job(const model::RayJob& job, const model::RayCluster& cluster, const std::string& session,
                   const Settings& settings) {
  StringMap labels = origin_labels(job.meta);
  labels[label::kCreatedBy] = label::kCreatedByValue;

  const JsonView own_template = job.spec["submitterPodTemplate"];
  Json pod = own_template.exists() ? own_template.json() : default_submitter_template(cluster.spec.head);
  set_labels(pod, labels);
  Json& pod_spec = value_at(pod, {"spec"});
  if (!JsonView(pod_spec)["restartPolicy"].exists()) value_at(pod_spec, {"restartPolicy"}) = "Never";

  Json container = JsonView(pod_spec)["containers"][0].json();
  if (!job.spec.has_own_submitter_command()) set_submit_command(container, job, settings);
  add_variables(container, {{"PYTHONUNBUFFERED", "1"},
                            {"RAY_DASHBOARD_ADDRESS", dashboard_url(cluster, settings)},
                            {"RAY_JOB_SUBMISSION_ID", escape_expansion(job.status.job_id)}});
  if (!session.empty()) add_variables(container, {{"HELIO_RAY_SESSION", escape_expansion(session)}});
  add_auth(container, pod_spec, cluster);
  array_at(pod_spec, {"containers"}).at(0) = std::move(container);

  Json submitter = owned_object("batch/v1", "Job", job.meta.ref.name, labels, job.meta);
  value_at(submitter, {"spec", "backoffLimit"}) =
      job.spec["submitterConfig"]["backoffLimit"].integer().value_or(kSubmitterRetries);
  value_at(submitter, {"spec", "template"}) = std::move(pod);
  return submitter;
}

}  // namespace helio::render
