#include <fmt/core.h>

#include "model/cluster/options.h"
#include "model/validate.h"

namespace helio::model {
namespace {

void check_redis_options(const ClusterSpec& spec, const StringMap& annotations, Problems& problems) {
  const auto conflicts = [&](bool used, FieldPath path, std::string_view subject, std::string_view field) {
    if (!used) return;
    problems.error(std::move(path),
                   fmt::format("{}cannot be combined with gcsFaultToleranceOptions", subject),
                   field.empty() ? "remove it" : fmt::format("use gcsFaultToleranceOptions.{}", field));
  };
  const GroupSpec& head = spec.head;
  const FieldPath env = head.ray_container_path() / "env";
  conflicts(!lookup(annotations, kFaultToleranceEnabled).empty(), annotation_path(kFaultToleranceEnabled), "",
            "");
  conflicts(!lookup(annotations, kStorageNamespace).empty(), annotation_path(kStorageNamespace), "",
            "externalStorageNamespace");
  conflicts(!lookup(head.ray_start_params, "redis-password").empty(),
            head.path / "rayStartParams" / "redis-password", "", "redisPassword");
  conflicts(head.sets_env("REDIS_PASSWORD"), env, "REDIS_PASSWORD ", "redisPassword");
  conflicts(head.sets_env("RAY_REDIS_ADDRESS"), env, "RAY_REDIS_ADDRESS ", "redisAddress");

  const JsonView options = spec["gcsFaultToleranceOptions"];
  const FieldPath path = spec.path / "gcsFaultToleranceOptions";
  if (options["backend"].text_or("redis") != "redis") return;
  if (options["storage"].exists())
    problems.error(path / "storage", "is only for the rocksdb backend", "remove it");
  if (options["redisAddress"].text().empty()) {
    problems.warn("no-redis", path, "has no redisAddress, so the head keeps its state in memory", "add it");
  }
}

void check_fault_tolerance(const ClusterSpec& spec, const StringMap& annotations, Problems& problems) {
  const GroupSpec& head = spec.head;
  if (spec["gcsFaultToleranceOptions"].exists()) check_redis_options(spec, annotations, problems);
  if (!is_fault_tolerant(spec, annotations) && head.sets_env("RAY_REDIS_ADDRESS")) {
    problems.error(head.ray_container_path() / "env", "RAY_REDIS_ADDRESS is set, but fault tolerance is off",
                   "move it to gcsFaultToleranceOptions.redisAddress");
  }
  const std::string fix = "use gcsFaultToleranceOptions.redisUsername";
  if (!lookup(head.ray_start_params, "redis-username").empty()) {
    problems.error(head.path / "rayStartParams" / "redis-username", "is not supported", fix);
  }
  if (head.sets_env("REDIS_USERNAME")) {
    problems.error(head.ray_container_path() / "env", "REDIS_USERNAME is set by the operator", fix);
  }
}

}  // namespace

void check_cluster_annotations(const ClusterSpec& spec, const StringMap& annotations, Problems& problems) {
  check_fault_tolerance(spec, annotations, problems);
  const ClusterOptions options = ClusterOptions::from(annotations, problems);
  if (options.rolling_update && spec.recreates_on_edit()) {
    problems.error(spec.path / "upgradeStrategy", "Recreate cannot be combined with a rolling update",
                   "remove one of the two");
  }
}

}  // namespace helio::model
