#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/schema/schema.h"

namespace helio::model {

inline constexpr std::string_view kRayApiVersion = "ray.io/v1";
inline constexpr std::string_view kRayCluster = "RayCluster";
inline constexpr std::string_view kRayJob = "RayJob";
inline constexpr std::string_view kRayService = "RayService";
inline constexpr std::string_view kRayCronJob = "RayCronJob";

inline constexpr std::string_view kOwnApiVersion = "heliostat.dev/v1alpha1";
inline constexpr std::string_view kRayClusterPool = "RayClusterPool";

/// The value of `managedBy` that means this operator, whichever it is called.
inline constexpr std::string_view kManagedByOperator = "ray.io/kuberay-operator";

/// A column of `kubectl get`.
struct Column {
  std::string name;
  std::string type;
  std::string json_path;
  bool wide_only = false;
};

/// One row of the field table: all there is to know about the shape of a custom resource.
struct Kind {
  std::string name;
  std::string description;
  Schema spec;
  Schema status;
  std::vector<Column> columns;
  size_t max_name_length;  ///< What is left of a Service's 63 characters after the suffixes that it is given.
  bool has_alpha_version = true;
  std::string api_version = std::string(kRayApiVersion);
  std::string scaled_field = {};  ///< Of both spec and status, if `kubectl scale` is to work.
};

const Kind& ray_cluster_kind();
const Kind& ray_job_kind();
const Kind& ray_service_kind();
const Kind& ray_cron_job_kind();
const Kind& ray_cluster_pool_kind();

/// Those that KubeRay has too.
inline std::vector<const Kind*> ray_kinds() {
  return {&ray_cluster_kind(), &ray_job_kind(), &ray_service_kind(), &ray_cron_job_kind()};
}

inline std::vector<const Kind*> all_kinds() {
  std::vector<const Kind*> kinds = ray_kinds();
  kinds.push_back(&ray_cluster_pool_kind());
  return kinds;
}

/// Null if there is none of that name.
inline const Kind* find_kind(std::string_view name) {
  for (const Kind* kind : all_kinds()) {
    if (kind->name == name) return kind;
  }
  return nullptr;
}

}  // namespace helio::model
