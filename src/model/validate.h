#pragma once

#include "base/problem.h"
#include "model/cron_job/cron_job.h"
#include "model/job/job.h"
#include "model/service/service.h"

namespace helio::model {

/// Everything wrong with an object of one of Ray's kinds, whatever it is to run on: its shape first and, if
/// that is sound, its meaning. `mistake_severity` is the severity of sure mistakes that KubeRay lets pass,
/// such as a misspelt field.
Problems validate(JsonView object, Severity mistake_severity);

void check_name(JsonView object, Problems& problems);
/// That of a RayCluster, or the one that an object of another kind makes.
std::optional<ClusterSpec> cluster_spec_in(JsonView object);

/// The rules about meaning. They expect a sound shape.
void check_cluster_spec(const ClusterSpec& spec, Problems& problems);
void check_group_names(const ClusterSpec& spec, Problems& problems);
FieldPath head_service_name_path(const ClusterSpec& spec);
/// The name goes into the command of each worker.
void check_head_service_name(const ClusterSpec& spec, const std::string& name, Problems& problems);
/// `without_selectors` is the severity of asking for TPUs without either of GKE's node selectors.
void check_tpus(const ClusterSpec& spec, Severity without_selectors, Problems& problems);
void check_child_cluster_spec(const ClusterSpec& spec, std::string_view parent_kind, Problems& problems);
/// Those that also depend on the annotations of the cluster, or of the parent that passes them on to it.
void check_cluster_annotations(const ClusterSpec& spec, const StringMap& annotations, Problems& problems);
void check_job(const JobSpec& spec, const StringMap& annotations, Severity mistake_severity,
               Problems& problems);
void check_deletion_strategy(const JobSpec& spec, Problems& problems);
void check_service(JsonView object, Severity mistake_severity, Problems& problems);
void check_cron_job(JsonView object, Severity mistake_severity, Problems& problems);

}  // namespace helio::model
