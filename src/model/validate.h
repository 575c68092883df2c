#pragma once

#include "base/problem.h"
#include "model/cron_job/cron_job.h"
#include "model/job/job.h"
#include "model/service/service.h"

namespace helio::model {

/// Validates an object of one of Ray's kinds, for any target: first against the schema and, if that passes,
/// against the semantic rules. `mistake_severity` is the severity of clear mistakes that KubeRay accepts,
/// such as a misspelt field.
Problems validate(JsonView object, Severity mistake_severity);

void check_name(JsonView object, Problems& problems);
/// The spec of a RayCluster, or of the cluster that an object of another kind creates.
std::optional<ClusterSpec> cluster_spec_in(JsonView object);

/// The semantic rules. They expect an object that matches the schema.
void check_cluster_spec(const ClusterSpec& spec, Problems& problems);
void check_group_names(const ClusterSpec& spec, Problems& problems);
FieldPath head_service_name_path(const ClusterSpec& spec);
/// The name is checked because it goes into each worker's command.
void check_head_service_name(const ClusterSpec& spec, const std::string& name, Problems& problems);
void check_fault_tolerance(const ClusterSpec& spec, const StringMap& annotations, Problems& problems);
void check_network_policy(const ClusterSpec& spec, Problems& problems);
void check_tls(const ClusterSpec& spec, Problems& problems);
/// For a field that needs Ray 2.`minor`. An unknown version is only a warning. `subject` starts the message.
void check_ray_version(const ClusterSpec& spec, const FieldPath& path, std::string_view subject, int minor,
                       Problems& problems);

/// What the operator adds to a container for a feature, and a manifest therefore may not.
struct Reserved {
  std::string_view feature;
  Strings variables;
  std::string_view volume;
  std::string_view folder;
};
void check_left_to_operator(JsonView container, const FieldPath& path, const Reserved& reserved,
                            Problems& problems);
void check_free_volume_name(const GroupSpec& group, std::string_view volume, std::string_view feature,
                            Problems& problems);

/// `without_selectors` is the severity of asking for TPUs without either of GKE's node selectors.
void check_tpus(const ClusterSpec& spec, Severity without_selectors, Problems& problems);
void check_child_cluster_spec(const ClusterSpec& spec, std::string_view parent_kind, Problems& problems);
/// The rules that also depend on the cluster's annotations, or on those that its parent passes on.
void check_cluster_annotations(const ClusterSpec& spec, const StringMap& annotations, Problems& problems);
void check_job(const JobSpec& spec, const StringMap& annotations, Severity mistake_severity,
               Problems& problems);
void check_deletion_strategy(const JobSpec& spec, Problems& problems);
void check_service(JsonView object, Severity mistake_severity, Problems& problems);

}  // namespace helio::model
