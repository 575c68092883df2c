#include "render/all_objects.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/cluster/tpu.h"
#include "render/job/job.h"
#include "render/names.h"
#include "render/network/policies.h"
#include "render/network/routes.h"
#include "render/network/services.h"
#include "render/object.h"
#include "render/pod/auth.h"
#include "render/pod/autoscaler.h"
#include "render/pod/pod.h"
#include "render/pod/shutdown.h"
#include "render/pod/tls.h"
#include "render/rocksdb.h"
#include "render/scheduler.h"
#include "render/service.h"

namespace helio::render {
namespace {

std::string placeholder_name(const ObjectMeta& parent) {
  return fmt::format("{}-{:x<{}}", parent.ref.name, "", kSuffixLength);
}

}  // namespace

std::vector<Json> cluster_resources(const model::RayCluster& cluster, std::string_view token,
                                    const Settings& settings, JsonView head_auth) {
  const model::ClusterSpec& spec = cluster.spec;
  std::vector<Json> objects = spec.autoscaling ? autoscaler_rbac(cluster) : std::vector<Json>();
  const TokenSource generated{auth_secret_name(cluster), std::string(kAuthTokenKey)};
  if (spec.auth.secret_name.empty() &&
      std::ranges::count(Auth(cluster, settings, head_auth).token_sources(), generated) > 0)
    objects.push_back(auth_secret(cluster, token));
  objects.push_back(head_service(cluster, settings));
  if (std::ranges::any_of(spec.workers, [](const model::GroupSpec& group) {
        return group.hosts > 1 || model::is_multislice(group);
      })) {
    objects.push_back(headless_worker_service(cluster));
  }
  if (holds_pods(cluster)) objects.push_back(hold_service(cluster));
  if (wants_serve_service(cluster)) objects.push_back(serve_service(cluster));
  if (spec["headGroupSpec"]["enableIngress"].is_true())
    objects.push_back(dashboard_ingress(cluster, settings));
  if (auto group = scheduler_named(settings.batch_scheduler).pod_group({cluster.meta, &spec}))
    objects.push_back(std::move(*group));
  for (Json& object : objects) record_managed_keys(object);
  return objects;
}

std::vector<Json> all_objects(const model::RayCluster& cluster, const Settings& settings) {
  if (!model::is_ours_to_manage(cluster.spec.json)) return {};
  std::vector<Json> objects = cluster_resources(cluster, "", settings);
  std::ranges::move(network_policies(cluster, settings), std::back_inserter(objects));
  if (cluster.spec.uses_tls()) std::ranges::move(tls_secrets(cluster), std::back_inserter(objects));
  if (std::optional<Json> claim = gcs_claim(cluster)) objects.push_back(std::move(*claim));
  if (cluster.spec.suspended) return objects;
  for (const layout::Node& node : layout::nodes_of(cluster.spec)) {
    const std::string suffix = name_suffix(std::to_string(node.replica));
    objects.push_back(ray_pod(cluster, node, replica_name(*node.group, suffix), settings));
  }
  return objects;
}

std::vector<Json> all_objects(model::RayJob job, const model::RayCluster* selected,
                              const Settings& settings) {
  if (!model::is_ours_to_manage(job.spec.json) || job.spec.suspended) return {};
  job.status.cluster_name = placeholder_name(job.meta);
  job.status.job_id = job.spec.job_id.empty() ? job.status.cluster_name : job.spec.job_id;

  std::vector<Json> objects;
  model::RayCluster own;
  if (!job.spec.selects_cluster) {
    objects.push_back(job_cluster(job, settings));
    own = model::RayCluster::from(objects.back());
    if (auto group = job_pod_group(job, &own.spec, settings))
      objects.insert(objects.begin(), std::move(*group));
    std::ranges::move(all_objects(own, settings), std::back_inserter(objects));
    objects.push_back(head_service_alias(job.meta, own, settings));
    selected = &own;
  }
  if (job.spec.mode == model::SubmissionMode::kKubernetesJob && selected != nullptr) {
    objects.push_back(submitter_job(job, *selected, "", settings));
  }
  return objects;
}

std::vector<Json> all_objects(const model::RayService& service, const Settings& settings) {
  if (!model::is_ours_to_manage(service.spec.json) || service.spec.suspended) return {};
  std::vector<Json> objects(1,
                            service_cluster(service, placeholder_name(service.meta), /*starts_empty=*/false));
  const auto cluster = model::RayCluster::from(objects.front());
  std::ranges::move(all_objects(cluster, settings), std::back_inserter(objects));
  std::ranges::move(stable_head_services(service, cluster, settings), std::back_inserter(objects));
  if (service.spec.is_incremental()) {
    objects.push_back(backend_serve_service(cluster));
    if (service.spec.steps.gateway_ref.is_null()) objects.push_back(gateway(service));
    objects.push_back(http_route(service, {{&cluster, 100}}));
  } else {
    objects.push_back(stable_serve_service(service, cluster));
  }
  return objects;
}

}  // namespace helio::render
