#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/problem.h"
#include "model/schema/schema.h"

namespace helio::model {

inline constexpr std::string_view kRayApiVersion = "ray.io/v1";
inline constexpr std::string_view kRayCluster = "RayCluster";
inline constexpr std::string_view kRayJob = "RayJob";
inline constexpr std::string_view kRayService = "RayService";
inline constexpr std::string_view kRayCronJob = "RayCronJob";

inline constexpr std::string_view kOwnApiVersion = "heliostat.dev/v1alpha1";
inline constexpr std::string_view kRayClusterPool = "RayClusterPool";

/// The value of `managedBy` that means this operator. It is the same as KubeRay's.
inline constexpr std::string_view kManagedByOperator = "ray.io/kuberay-operator";

/// A column of `kubectl get`.
struct Column {
  std::string name;
  std::string type;
  std::string json_path;
  bool wide_only = false;
};

struct ClusterSpec;

/// A custom resource: its fields, its columns and its rules.
struct Kind {
  std::string name;
  std::string description;
  Schema spec;
  Schema status;
  std::vector<Column> columns;
  size_t max_name_length;  ///< What is left of a Service's 63 characters after the suffixes that it is given.
  /// Checks the semantic rules of an object that already matches the schema. See `validate`.
  void (*check)(JsonView object, Severity mistake_severity, Problems& problems);
  /// The cluster that an object is or makes. Null if the kind never has one.
  std::optional<ClusterSpec> (*cluster_spec)(JsonView object) = nullptr;
  bool has_alpha_version = true;
  std::string api_version = std::string(kRayApiVersion);
  std::string scaled_field = {};  ///< The field of spec and status that `kubectl scale` uses, if any.
};

/// The one list of kinds. For each NAME, model/NAME/ defines NAME_kind() and plan/NAME/ NAME_controller().
#define HELIO_FOR_EACH_KIND(X) X(cluster) X(job) X(service) X(cron_job) X(pool)

#define HELIO_DECLARE_KIND(name) const Kind& name##_kind();
HELIO_FOR_EACH_KIND(HELIO_DECLARE_KIND)

inline std::vector<const Kind*> all_kinds() {
#define HELIO_LIST_KIND(name) &name##_kind(),
  return {HELIO_FOR_EACH_KIND(HELIO_LIST_KIND)};
}

/// Null if there is none of that name.
inline const Kind* find_kind(std::string_view name) {
  for (const Kind* kind : all_kinds()) {
    if (kind->name == name) return kind;
  }
  return nullptr;
}

}  // namespace helio::model
