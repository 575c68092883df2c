#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/schema.h"

namespace helio::model {

inline constexpr std::string_view kRayApiVersion = "ray.io/v1";
inline constexpr std::string_view kRayCluster = "RayCluster";
inline constexpr std::string_view kRayJob = "RayJob";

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
};

const Kind& ray_cluster_kind();
const Kind& ray_job_kind();

inline std::vector<const Kind*> all_kinds() { return {&ray_cluster_kind(), &ray_job_kind()}; }

}  // namespace helio::model
