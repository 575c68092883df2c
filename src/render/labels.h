#pragma once

#include <array>

/// Label keys that Ray's autoscaler, Kueue and users' own tools select by.
namespace helio::render::label {

inline constexpr const char* kCluster = "ray.io/cluster";
inline constexpr const char* kNodeType = "ray.io/node-type";
inline constexpr const char* kGroup = "ray.io/group";
inline constexpr const char* kIsRayNode = "ray.io/is-ray-node";
inline constexpr const char* kIdentifier = "ray.io/identifier";
inline constexpr const char* kReplicaIndex = "ray.io/worker-group-replica-index";
inline constexpr const char* kReplicaName = "ray.io/worker-group-replica-name";
inline constexpr const char* kHostIndex = "ray.io/replica-host-index";
inline constexpr const char* kServe = "ray.io/serve";
inline constexpr const char* kHeadlessService = "ray.io/headless-worker-svc";
/// The Pod keeps running after an eviction for as long as it has this label; see render/pod/shutdown.h.
inline constexpr const char* kHold = "heliostat.dev/hold";
/// On a submitter's Pod: the cluster whose NetworkPolicy is to admit it.
inline constexpr const char* kSubmitsTo = "heliostat.dev/submits-to";
inline constexpr const char* kOriginName = "ray.io/originated-from-cr-name";
inline constexpr const char* kOriginKind = "ray.io/originated-from-crd";
inline constexpr const char* kSubmissionMode = "ray.io/job-submission-mode";
inline constexpr const char* kCronJob = "ray.io/cronjob-name";
inline constexpr const char* kGangScheduling = "ray.io/gang-scheduling-enabled";
inline constexpr const char* kAppName = "app.kubernetes.io/name";
inline constexpr const char* kComponent = "app.kubernetes.io/component";
inline constexpr const char* kPartOf = "app.kubernetes.io/part-of";
inline constexpr const char* kCreatedBy = "app.kubernetes.io/created-by";

/// The labels by which the operator finds an object and tells its place in the cluster.
inline constexpr std::array kPlacing = {kCluster, kNodeType, kGroup, kReplicaIndex, kReplicaName, kHostIndex};
/// The other labels that the operator's Services and watches select by.
inline constexpr std::array kSelecting = {kIsRayNode,       kIdentifier, kServe,
                                          kHeadlessService, kOriginName, kOriginKind};

/// The labels in the head Service's selector that the head's template may override.
inline constexpr std::array kOverridable = {kAppName, kCreatedBy, kIdentifier};

inline constexpr const char* kAppNameValue = "kuberay";
inline constexpr const char* kCreatedByValue = "kuberay-operator";

}  // namespace helio::render::label
