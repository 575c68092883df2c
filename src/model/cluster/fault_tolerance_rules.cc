#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "model/annotation_reader.h"
#include "model/name_rules.h"
#include "model/validate.h"

namespace helio::model {
namespace {

void check_claim(JsonView storage, const FieldPath& path, Problems& problems) {
  const std::string claim = storage["claimName"].text();
  if (!claim.empty() && !is_dns_subdomain(claim))
    problems.error(path / "claimName", fmt::format("{:?} is not a claim's name", abbreviate(claim, 100)));
  for (const std::string_view field : {"size", "storageClassName", "accessModes"}) {
    if (!claim.empty() && storage[field].exists())
      problems.error(path / field, "cannot be combined with claimName", "remove one of the two");
  }
  if (!claim.empty() && storage["deletionPolicy"].text() == "DeleteWithCluster")
    problems.warn("ignored-field", path / "deletionPolicy",
                  "has no effect: a claim of your own is never deleted");
  if (const auto size = Quantity::from(storage["size"]); size && (size->is_zero() || size->is_negative()))
    problems.error(path / "size", "must be more than 0");
  for (const std::string& mode : storage["accessModes"].texts()) {
    if (!is_one_of(mode, {"ReadWriteOnce", "ReadWriteOncePod", "ReadWriteMany"}))
      problems.error(path / "accessModes",
                     fmt::format("{:?} is not a mode in which the head can write", abbreviate(mode, 100)),
                     "use ReadWriteOnce");
  }
  const std::string folder = storage["subPath"].text();
  if (folder.starts_with('/') || std::ranges::count(split(folder, '/'), "..") > 0)
    problems.error(path / "subPath", "leads out of the volume", "write a relative path without ..");
}

void check_rocksdb(const ClusterSpec& spec, Problems& problems) {
  const JsonView options = spec["gcsFaultToleranceOptions"];
  const FieldPath path = spec.path / "gcsFaultToleranceOptions";
  check_ray_version(spec, path / "backend", "rocksdb ", 57, problems);
  for (const std::string_view field :
       {"redisAddress", "redisUsername", "redisPassword", "externalStorageNamespace"}) {
    if (options[field].exists() && options[field].json() != "")
      problems.error(path / field, "is only for the redis backend", "remove it");
  }
  check_claim(options["storage"], path / "storage", problems);
  check_left_to_operator(
      spec.head.ray_container(), spec.head.ray_container_path(),
      {"the rocksdb backend", {"RAY_gcs_storage", "RAY_gcs_storage_path"}, kGcsVolume, kGcsFolder}, problems);
  check_free_volume_name(spec.head, kGcsVolume, "the rocksdb backend", problems);
}

void check_standby_head(const ClusterSpec& spec, Problems& problems) {
  const JsonView options = spec["gcsFaultToleranceOptions"]["activePassiveHeadOptions"];
  if (!options["enabled"].is_true()) return;
  const FieldPath path = spec.path / "gcsFaultToleranceOptions" / "activePassiveHeadOptions";
  const int64_t lease = options["leaseDurationSeconds"].integer().value_or(15);
  const int64_t deadline = options["renewDeadlineSeconds"].integer().value_or(10);
  const int64_t period = options["retryPeriodSeconds"].integer().value_or(2);
  if (spec.uses_rocksdb()) {
    problems.error(path, "is only for the redis backend", "remove it");
  } else if (lease <= deadline || deadline <= period) {
    problems.error(
        path,
        fmt::format("needs leaseDurationSeconds ({}) > renewDeadlineSeconds ({}) > retryPeriodSeconds ({})",
                    lease, deadline, period));
  } else {
    problems.warn("ignored-field", path, "is only stored: no standby head is made");
  }
}

void check_storage_options(const ClusterSpec& spec, const StringMap& annotations, Problems& problems) {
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
  check_standby_head(spec, problems);
  if (spec.uses_rocksdb()) {
    check_rocksdb(spec, problems);
    return;
  }
  if (options["storage"].exists())
    problems.error(path / "storage", "is only for the rocksdb backend", "remove it");
  if (options["redisAddress"].text().empty()) {
    problems.warn("no-redis", path, "has no redisAddress, so the head keeps its state in memory", "add it");
  }
}

}  // namespace

void check_fault_tolerance(const ClusterSpec& spec, const StringMap& annotations, Problems& problems) {
  const GroupSpec& head = spec.head;
  if (spec["gcsFaultToleranceOptions"].exists()) check_storage_options(spec, annotations, problems);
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

}  // namespace helio::model
