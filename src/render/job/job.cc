#include "render/job/job.h"

#include <algorithm>

#include <fmt/format.h>

#include "embedded/submit_py.h"
#include "layout/ports.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/network/services.h"
#include "render/object.h"
#include "render/pod/auth.h"
#include "render/pod/container.h"
#include "render/scheduler.h"

namespace helio::render {
namespace {

constexpr int64_t kSubmitterRetries = 2;

void make_submitter(Json& container, const model::RayJob& job, const std::string& address,
                    const Settings& settings) {
  if (!job.spec.has_own_submitter_command()) {
    set_python_command(container, embedded::submit_py, settings);
    // Pass the request as one escaped argument, so that neither the shell nor the kubelet expands it.
    array_at(container, {"args"})
        .emplace_back(escape_expansion(to_json_text(model::submission(job.spec, job.status.job_id))));
  }
  add_variables(container, {{"PYTHONUNBUFFERED", "1"},
                            {"RAY_DASHBOARD_ADDRESS", address},
                            {kSubmissionId, escape_expansion(job.status.job_id)}});
}

/// Exposes `kMaySubmit` as a downward API file, which unlike a variable is updated while the container runs.
void make_wait_for_permission(Json& container, Json& pod_spec) {
  constexpr const char* kVolume = "may-submit";
  mount(container, kVolume, "/var/run/heliostat");
  add_variables(container, {{"HELIO_PERMISSION_FILE", "/var/run/heliostat/may-submit"}});
  Json volume = JsonObject{{"name", kVolume}};
  array_at(volume, {"downwardAPI", "items"})
      .emplace_back(JsonObject{{"path", "may-submit"},
                               {"fieldRef", JsonObject{{"fieldPath", fmt::format("metadata.annotations['{}']",
                                                                                 annotation::kMaySubmit)}}}});
  add_volume(pod_spec, volume.get_object());
}

void add_submitter_sidecar(Json& cluster, const model::RayJob& job, const Settings& settings) {
  const auto parsed = model::RayCluster::from(cluster);
  Json& pod_spec = value_at(cluster, {"spec", "headGroupSpec", "template", "spec"});
  Json container = default_submitter(parsed.spec.head, pod_spec);
  make_submitter(container, job, fmt::format("127.0.0.1:{}", layout::dashboard_port(parsed.spec)), settings);
  make_wait_for_permission(container, pod_spec);
  array_at(pod_spec, {"containers"}).push_back(std::move(container));
  value_at(pod_spec, {"restartPolicy"}) = "Never";
  set_annotations(cluster, {{model::kNoSecondHead, "true"}});
}

Gang gang_of(const model::RayJob& job, const model::ClusterSpec* cluster) {
  const bool needs_submitter = cluster != nullptr && job.spec.mode == model::SubmissionMode::kKubernetesJob &&
                               !has_ended(job.status.phase);
  return {job.meta, cluster, needs_submitter ? submitter_template(job, cluster->head) : Json()};
}

}  // namespace

Json job_cluster(const model::RayJob& job, const Settings& settings) {
  ObjectMeta parent = job.meta;
  for (const char* own :
       {annotation::kSubmittedTo, annotation::kLosses, annotation::kRanEntrypoint, annotation::kRanWorkHash})
    parent.annotations.erase(own);
  Json cluster = child_cluster(parent, job.status.cluster_name, job.spec["rayClusterSpec"].json());
  set_labels(cluster, {{label::kSubmissionMode,
                        model::submission_mode_names().at(static_cast<size_t>(job.spec.mode))}});
  if (job.spec.mode == model::SubmissionMode::kSidecar) add_submitter_sidecar(cluster, job, settings);
  const auto spec = model::ClusterSpec::from(JsonView(cluster)["spec"], {});
  set_annotations(cluster,
                  scheduler_named(settings.batch_scheduler).cluster_annotations(gang_of(job, &spec)));
  return cluster;
}

std::optional<Json> job_pod_group(const model::RayJob& job, const model::ClusterSpec* cluster,
                                  const Settings& settings) {
  return scheduler_named(settings.batch_scheduler).pod_group(gang_of(job, cluster));
}

std::string dashboard_url(const model::RayCluster& cluster, const Settings& settings) {
  // A headless Service's name resolves to the Pod itself, so use the container's port.
  const bool headless = JsonView(head_service(cluster, settings))["spec"]["clusterIP"].text() == "None";
  return fmt::format(
      "{}:{}", head_service_host(cluster, settings),
      headless ? layout::dashboard_port(cluster.spec) : dashboard_service_port(cluster, settings));
}

Json submitter_job(const model::RayJob& job, const model::RayCluster& cluster, const std::string& session,
                   const Settings& settings, JsonView head_auth) {
  StringMap labels = origin_labels(job.meta);
  labels[label::kCreatedBy] = label::kCreatedByValue;

  Json pod = submitter_template(job, cluster.spec.head);
  scheduler_named(settings.batch_scheduler).claim(gang_of(job, &cluster.spec), kSubmitterGroup, pod);
  set_labels(pod, labels);
  // A shared cluster may get its policy while the job runs.
  if (cluster.spec.denies_ingress() || job.spec.selects_cluster)
    set_labels(pod, {{label::kSubmitsTo, cluster.meta.ref.name}});
  Json& pod_spec = value_at(pod, {"spec"});
  if (!JsonView(pod_spec)["restartPolicy"].exists()) value_at(pod_spec, {"restartPolicy"}) = "Never";

  Json container = JsonView(pod_spec)["containers"][0].json();
  make_submitter(container, job, dashboard_url(cluster, settings), settings);
  if (!session.empty()) add_variables(container, {{kIntendedSession, escape_expansion(session)}});
  Auth(cluster, settings, head_auth).apply_to(container, pod_spec);
  array_at(pod_spec, {"containers"}).at(0) = std::move(container);

  Json submitter = owned_object("batch/v1", "Job", job.meta.ref.name, labels, job.meta);
  value_at(submitter, {"spec", "backoffLimit"}) =
      job.spec["submitterConfig"]["backoffLimit"].integer().value_or(kSubmitterRetries);
  // Do not count evictions as submitter failures. A podFailurePolicy requires restartPolicy Never.
  if (JsonView(pod)["spec"]["restartPolicy"].text() == "Never") {
    Json rule = JsonObject{{"action", "Ignore"}};
    array_at(rule, {"onPodConditions"})
        .emplace_back(JsonObject{{"type", "DisruptionTarget"}, {"status", "True"}});
    array_at(submitter, {"spec", "podFailurePolicy", "rules"}).push_back(std::move(rule));
  }
  value_at(submitter, {"spec", "template"}) = std::move(pod);
  return submitter;
}

Json log_copier_job(const model::RayJob& job, const model::RayCluster& cluster, const Settings& settings,
                    JsonView head_auth) {
  Json copier = submitter_job(job, cluster, kNoSession, settings, head_auth);
  // Prefer the head's node, which already has the image, because the cluster is waiting for this Pod.
  Json beside_head = JsonObject{{"weight", 100}};
  value_at(beside_head, {"podAffinityTerm", "topologyKey"}) = "kubernetes.io/hostname";
  value_at(beside_head, {"podAffinityTerm", "labelSelector", "matchLabels"}) =
      JsonObject{{label::kCluster, cluster.meta.ref.name}, {label::kNodeType, "head"}};
  array_at(copier, {"spec", "template", "spec", "affinity", "podAffinity",
                    "preferredDuringSchedulingIgnoredDuringExecution"})
      .push_back(std::move(beside_head));
  return copier;
}

JsonView submitter_container_of(JsonView pod) {
  const JsonView containers = pod["spec"]["containers"];
  const auto* found = std::ranges::find_if(containers.items(), [](JsonView container) {
    return container["env"].item_with("name", kSubmissionId).exists();
  });
  return found == containers.items().end() ? containers[0] : JsonView(*found);
}

}  // namespace helio::render
