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
/// Unlike `state`, true only while it is so.
inline constexpr std::string_view kReady = "Ready";
inline constexpr std::string_view kUpToDate = "UpToDate";
/// Present while Pods that fail are being replaced with growing delays.
inline constexpr std::string_view kPodsFailing = "PodsFailing";
/// Whether the head asks for a token. With the reason `kAuthByDefault`, the next head does as this one did.
inline constexpr std::string_view kTokenRequired = "TokenRequired";
inline constexpr const char* kAuthByDefault = "Default";
/// In its place while the status is unknown: what the head does unless its `envFrom` says otherwise.
inline constexpr const char* kTokenByDefault = "DefaultToken";
inline constexpr const char* kOpenByDefault = "DefaultOpen";
/// Present if the cluster has an idle timeout.
inline constexpr std::string_view kIdle = "Idle";
/// Present on a spare of a pool, once Ray has run a first job there or has failed to.
inline constexpr std::string_view kWarmedUp = "WarmedUp";

/// Present if TPU groups are autoscaled: whether Ray can do that, and how.
inline constexpr std::string_view kSliceAutoscaling = "SliceAutoscaling";
/// With a group's name after it: present from when a quota refuses a TPU slice until the group is whole.
inline constexpr std::string_view kSliceRefused = "SliceRefused-";
/// Present while TPU Pods have lost what the operator gave them.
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
