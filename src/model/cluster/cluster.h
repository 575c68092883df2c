#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/kubernetes/object_meta.h"
#include "base/problem.h"
#include "model/cluster/status.h"

namespace helio::model {

inline constexpr const char* kAuthModeVariable = "RAY_AUTH_MODE";
inline constexpr const char* kFaultToleranceEnabled = "ray.io/ft-enabled";
inline constexpr const char* kNoSecondHead = "ray.io/disable-provisioned-head-restart";
inline constexpr const char* kOverwriteCommand = "ray.io/overwrite-container-cmd";
inline constexpr const char* kStorageNamespace = "ray.io/external-storage-namespace";
/// Ray's autoscaler adds this before it deletes an idle cluster, and leaves it to the operator to remove.
inline constexpr const char* kIdleFinalizer = "ray.io/idle-termination-cleanup-finalizer";
inline constexpr const char* kGcsVolume = "gcs-storage";
inline constexpr const char* kGcsFolder = "/data/gcs";
inline constexpr const char* kTlsVolume = "ray-tls";
inline constexpr const char* kTlsFolder = "/etc/ray/tls";

/// The head, or a group of workers. The Pod template stays JSON, so that fields we do not know survive.
struct GroupSpec {
  FieldPath path;  ///< Where the group is written, for messages.
  bool is_head = false;
  std::string name;
  Json pod_template;
  StringMap ray_start_params;
  StringMap resources;
  StringMap labels;

  int64_t replicas = 1;
  int64_t min_replicas = 1;
  int64_t max_replicas = 1;
  int64_t hosts = 1;  ///< Pods in each replica.
  bool suspended = false;
  Strings workers_to_delete;
  StringMap node_labels;  ///< From `labelRefs`: for each Ray label, the key of the Kubernetes node's label.

  [[nodiscard]] JsonView ray_container() const;
  [[nodiscard]] FieldPath ray_container_path() const;
  [[nodiscard]] bool sets_env(std::string_view variable) const;
  /// Whether its Pods hold GPUs, TPUs or the like.
  [[nodiscard]] bool has_accelerators() const;
  /// `replicas` clamped to its bounds; 0 while suspended.
  [[nodiscard]] int64_t desired_replicas() const;
  [[nodiscard]] int64_t desired_pods() const { return desired_replicas() * hosts; }
};

struct AuthSpec {
  bool token = false;
  bool verified_by_kubernetes = false;
  std::string secret_name;

  [[nodiscard]] bool uses_secret() const { return token && !verified_by_kubernetes; }
};

struct ClusterSpec {
  FieldPath path;
  Json json;  ///< As written, for the fields that are only passed on.
  std::string ray_version;
  GroupSpec head;
  std::vector<GroupSpec> workers;
  bool suspended = false;  ///< By `suspend` or by `idleSuspend`.
  bool autoscaling = false;
  std::string autoscaler_version;
  AuthSpec auth;

  static ClusterSpec from(JsonView spec, const FieldPath& path);

  JsonView operator[](std::string_view field) const { return JsonView(json)[field]; }
  /// The head, then the workers.
  [[nodiscard]] std::vector<const GroupSpec*> groups() const;
  /// Null if no worker group has this name.
  [[nodiscard]] const GroupSpec* find_group(std::string_view name) const;
  [[nodiscard]] int64_t desired_worker_pods() const;
  /// Uses the head's image tag if the image is Ray's own, since `rayVersion` is often missing or stale. False
  /// if the version is unknown.
  [[nodiscard]] bool runs_ray_at_least(int major, int minor) const;
  /// From 2.61, Ray asks for a token unless it is told not to.
  [[nodiscard]] bool has_ray_that_defaults_to_tokens() const { return runs_ray_at_least(2, 61); }
  /// Whether anything says which Ray runs.
  [[nodiscard]] bool has_known_ray() const { return runs_ray_at_least(0, 0); }
  [[nodiscard]] bool uses_tls() const { return (*this)["tlsOptions"]["enabled"].is_true(); }
  [[nodiscard]] bool uses_rocksdb() const {
    return (*this)["gcsFaultToleranceOptions"]["backend"].text() == "rocksdb";
  }
  /// Whether `networkPolicy` closes this direction.
  [[nodiscard]] bool denies_ingress() const;
  [[nodiscard]] bool denies_egress() const;
  [[nodiscard]] bool recreates_on_edit() const {
    return (*this)["upgradeStrategy"]["type"].text() == "Recreate";
  }
};

struct RayCluster {
  ObjectMeta meta;
  ClusterSpec spec;
  ClusterStatus status;

  /// Parses without validating; see `validate`.
  static RayCluster from(JsonView object);

  /// Whether an idle timeout suspended the cluster, and not a user or a queue. A new job wakes such a
  /// cluster.
  [[nodiscard]] bool was_suspended_when_idle() const;
};

/// Whether the GCS keeps its state outside the head Pod: by the options, or by the older annotation.
bool is_fault_tolerant(const ClusterSpec& spec, const StringMap& annotations);
inline bool uses_redis(const ClusterSpec& spec, const StringMap& annotations) {
  return is_fault_tolerant(spec, annotations) && !spec.uses_rocksdb();
}

/// Whether the spec of an object of any kind holds it down.
inline bool is_suspended(JsonView spec) { return spec["suspend"].is_true() || spec["idleSuspend"].is_true(); }
/// The changes to that spec that resume it, whatever suspended it.
Json resuming_changes(JsonView spec);

/// The key of the node label that an item of `labelRefs` names. Empty if it names none.
std::string node_label_in(JsonView label_ref);

/// False if `managedBy` hands the object to another controller.
bool is_ours_to_manage(JsonView spec);

/// Whether a Kubernetes resource name such as `nvidia.com/gpu` counts GPUs.
bool is_gpu_resource(std::string_view name);

}  // namespace helio::model
