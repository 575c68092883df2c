#pragma once

/// The same labels as KubeRay's API server uses, so that each server sees the other's objects.
namespace helio::server {

inline constexpr const char* kApplicationLabel = "app.kubernetes.io/name";
inline constexpr const char* kApplication = "kuberay";
inline constexpr const char* kManagedByLabel = "app.kubernetes.io/managed-by";
inline constexpr const char* kManager = "kuberay-apiserver";
inline constexpr const char* kUserLabel = "ray.io/user";
inline constexpr const char* kClusterNameLabel = "ray.io/cluster-name";
inline constexpr const char* kVersionLabel = "ray.io/version";
inline constexpr const char* kEnvironmentLabel = "ray.io/environment";

inline constexpr const char* kImageAnnotation = "ray.io/compute-image";
inline constexpr const char* kCreatedAnnotation = "ray.io/creation-timestamp";
inline constexpr const char* kUpdatedAnnotation = "ray.io/update-timestamp";

}  // namespace helio::server
