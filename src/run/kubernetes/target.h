#pragma once

#include "kube/client.h"
#include "run/address/target.h"
#include "run/kubernetes/prepare.h"

/// Targets on Kubernetes. They reach the head through the API server, unless `address` has a URL.
namespace helio::run::kubernetes {

/// A RayCluster or a RayJob that is there already. `ray_job` is null for a RayCluster.
std::unique_ptr<Target> existing(kube::Client& client, ObjectRef ref, Json ray_job, Address address,
                                 Context context);

struct Submission {
  Json ray_job;
  PreparedJob& job;  ///< Takes the stored RayJob's id, if an interrupted submission is resumed.
  bool any_id_will_do;
  bool is_from_flags;  ///< The cluster's spec is ours, so it may be adapted to the namespace.
};

/// For `helio job submit`: a RayJob that the operator cleans up, and that stays when the command ends.
std::unique_ptr<Target> new_ray_job(kube::Client& client, Submission submission, Address address,
                                    Context context);

/// For `helio run`: a RayJob or RayCluster, with its ConfigMaps and Secrets, that is deleted at the end.
std::unique_ptr<Target> new_cluster(kube::Client& client, const Preparation& prepared, Context context);

}  // namespace helio::run::kubernetes
