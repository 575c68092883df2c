#pragma once

#include <optional>
#include <string>

#include "model/conditions.h"

namespace helio::model {

inline constexpr std::string_view kStateReady = "ready";
inline constexpr std::string_view kStateSuspended = "suspended";

inline constexpr std::string_view kHeadPodReady = "HeadPodReady";
inline constexpr std::string_view kProvisioned = "RayClusterProvisioned";
inline constexpr std::string_view kReplicaFailure = "ReplicaFailure";
inline constexpr std::string_view kClusterSuspending = "RayClusterSuspending";
inline constexpr std::string_view kClusterSuspended = "RayClusterSuspended";
/// Present while the operator refuses the spec.
inline constexpr std::string_view kSpecRefused = "SpecRefused";
/// Unlike `state`, which stays "ready" once reached, this is true only while the Pods are ready.
inline constexpr std::string_view kReady = "Ready";
inline constexpr std::string_view kUpToDate = "UpToDate";
/// Present while Pods that fail are being replaced with growing delays.
inline constexpr std::string_view kPodsFailing = "PodsFailing";
/// Whether the head requires a token. With the reason `kAuthByDefault`, the next head keeps the same mode.
inline constexpr std::string_view kTokenRequired = "TokenRequired";
inline constexpr const char* kAuthByDefault = "Default";
/// Replace `kAuthByDefault` while the status is Unknown: the head's mode unless its `envFrom` overrides it.
inline constexpr const char* kTokenByDefault = "DefaultToken";
inline constexpr const char* kOpenByDefault = "DefaultOpen";
/// Present if the cluster has an idle timeout.
inline constexpr std::string_view kIdle = "Idle";
/// Present on a spare of a pool, once Ray has run a first job there or has failed to.
inline constexpr std::string_view kWarmedUp = "WarmedUp";

/// Prefix of a group's name. Present while its new replicas are made in another group. The reason, such as
/// "Choice1", is that group's place in the fallback's list.
inline constexpr std::string_view kFallingBack = "FallingBack-";
/// Present if TPU groups are autoscaled: whether Ray can do that, and how.
inline constexpr std::string_view kSliceAutoscaling = "SliceAutoscaling";
/// Prefix of a group's name. Present from when a quota refuses a TPU slice until the group is complete.
inline constexpr std::string_view kSliceRefused = "SliceRefused-";
/// Present while a webhook has overwritten the affinity or subdomain of TPU Pods.
inline constexpr std::string_view kTpuPodsRewritten = "TpuPodsRewritten";

struct ClusterStatus {
  std::string state;
  Conditions conditions;
  int64_t desired_workers = 0;
  int64_t min_workers = 0;
  int64_t max_workers = 0;
  int64_t available_workers = 0;
  int64_t ready_workers = 0;
  std::string desired_cpu;
  std::string desired_memory;
  std::string desired_gpu;
  std::string desired_tpu;
  StringMap endpoints;
  std::string head_pod_name;
  std::string head_pod_ip;
  std::string head_service_name;
  std::string head_service_ip;
  StringMap state_transition_times;
  std::optional<Time> last_update_time;
  int64_t observed_generation = 0;

  static ClusterStatus from(JsonView json);
  [[nodiscard]] Json to_json() const;
  bool operator==(const ClusterStatus&) const = default;
};

}  // namespace helio::model
