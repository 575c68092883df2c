#include "render/redis.h"

#include <fmt/format.h>

#include "embedded/clean_redis_py.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/object.h"
#include "render/pod/container.h"

namespace helio::render {
namespace {

constexpr int kCleanupDeadlineSeconds = 300;

void add_credential(JsonView credential, const std::string& variable, const std::string& flag,
                    Json& container, layout::StartFlags& flags) {
  if (!credential.exists()) return;
  JsonObject entry = credential.members();
  entry["name"] = variable;
  default_env(container, entry);
  flags[flag] = "\"$" + variable + "\"";
}

Json cleanup_container(Json ray, const Settings& settings) {
  // Ray never starts in this container, so remove the probes and hooks that would wait for it.
  for (const char* field : {"livenessProbe", "readinessProbe", "startupProbe", "lifecycle", "ports"}) {
    ray.as_object().erase(field);
  }
  set_python_command(ray, embedded::clean_redis_py, settings);
  value_at(ray, {"resources"}) = fixed_resources("200m", "256Mi");
  add_variables(ray,
                {{"RAY_redis_db_connect_retries", "120"}, {"RAY_redis_db_connect_wait_milliseconds", "500"}});
  return ray;
}

/// The Redis address, normalized so that all names of one Service are equal. "" if the spec does not tell.
std::string redis_of(const model::RayCluster& cluster) {
  const JsonView variable = cluster.spec.head.ray_container()["env"].item_with("name", "RAY_REDIS_ADDRESS");
  std::string address =
      to_lower(cluster.spec["gcsFaultToleranceOptions"]["redisAddress"].text_or(variable["value"].text()));
  if (address.empty() || contains(address, "$(")) return "";
  address = address.substr(0, address.find(','));
  address.erase(0, address.find_last_of("/@") + 1);
  const size_t colon = address.find(':');
  const std::string host = address.substr(0, std::min(colon, address.find(".svc")));
  return fmt::format("{}{}{}", host, contains(host, ".") ? "" : "." + cluster.meta.ref.ns,
                     colon == std::string::npos ? ":6379" : address.substr(colon));
}

}  // namespace

std::string storage_namespace(const model::RayCluster& cluster) {
  const JsonView variable = cluster.spec.head.ray_container()["env"].item_with("name", kStorageVariable);
  const std::string annotated = lookup(cluster.meta.annotations, model::kStorageNamespace);
  return variable["value"].text_or(
      cluster.spec["gcsFaultToleranceOptions"]["externalStorageNamespace"].text_or(
          annotated.empty() ? cluster.meta.ref.uid : annotated));
}

bool share_storage(const model::RayCluster& one, const model::RayCluster& other) {
  const auto referenced_prefix = [](const model::RayCluster& cluster) {
    return cluster.spec.head.ray_container()["env"].item_with("name", kStorageVariable)["valueFrom"];
  };
  const bool has_same_prefix = referenced_prefix(one).exists()
                                   ? referenced_prefix(one).json() == referenced_prefix(other).json() &&
                                         one.meta.ref.ns == other.meta.ref.ns
                                   : storage_namespace(one) == storage_namespace(other);
  // One Redis may have two addresses, so assume that clusters with the same owner share one.
  const bool are_siblings = !one.meta.controller.uid.empty() && one.meta.controller == other.meta.controller;
  return has_same_prefix && (are_siblings || redis_of(one) == redis_of(other) || redis_of(one).empty() ||
                             redis_of(other).empty());
}

void add_redis_settings(const model::RayCluster& cluster, Json& container, layout::StartFlags& flags) {
  add_variables(container, {{kStorageVariable, storage_namespace(cluster), true}});
  const JsonView options = cluster.spec["gcsFaultToleranceOptions"];
  if (options.exists()) {
    add_variables(container, {{"RAY_REDIS_ADDRESS", options["redisAddress"].text()}});
    add_credential(options["redisUsername"], "REDIS_USERNAME", "redis-username", container, flags);
    add_credential(options["redisPassword"], "REDIS_PASSWORD", "redis-password", container, flags);
  } else if (flags.contains("redis-password")) {
    // The cleanup Job does not run `ray start`, so it needs the password as a variable.
    add_variables(container, {{"REDIS_PASSWORD", flags.at("redis-password"), true}});
  }
}

std::string redis_cleanup_job_name(const model::RayCluster& cluster) {
  return identifier(cluster.meta.ref.name, "redis-cleanup");
}

Json redis_cleanup_job(const model::RayCluster& cluster, const Json& head_pod, const Settings& settings) {
  const JsonView head = head_pod;
  StringMap labels = head["metadata"]["labels"].text_map();
  labels[label::kNodeType] = "redis-cleanup";
  const StringMap annotations = head["metadata"]["annotations"].text_map();

  Json pod = JsonObject{{"spec", head["spec"].json()}};
  set_labels(pod, labels);
  set_annotations(pod, annotations);
  value_at(pod, {"spec", "containers"}) =
      JsonArray(1, cleanup_container(head["spec"]["containers"][0].json(), settings));
  value_at(pod, {"spec", "restartPolicy"}) = "Never";
  object_at(pod, {"spec"}).erase("resourceClaims");

  Json job = owned_object("batch/v1", "Job", redis_cleanup_job_name(cluster), labels, cluster.meta);
  set_annotations(job, annotations);
  value_at(job, {"spec"}) = JsonObject{
      {"backoffLimit", 0}, {"activeDeadlineSeconds", kCleanupDeadlineSeconds}, {"template", std::move(pod)}};
  return job;
}

}  // namespace helio::render
