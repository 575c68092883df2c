#pragma once

#include "kube/client.h"
#include "run/address/target.h"
#include "run/kubernetes/prepare.h"

/// Targets on Kubernetes. They reach the head through the API server, unless `address` has a URL.
namespace helio::run::kubernetes {

/// A RayCluster or a RayJob that is there already. `ray_job` is null for a RayCluster.
std::unique_ptr<Target> existing(kube::Client& client, ObjectRef ref, Json ray_job, Address address,
                                 Context context);

/// For `helio job submit`: a RayJob that the operator cleans up, and that stays when the command ends. `job`
/// takes the stored RayJob's id, if an interrupted submission is resumed.
std::unique_ptr<Target> new_ray_job(kube::Client& client, Launch launch, PreparedJob& job, Address address,
                                    Context context);

/// For `helio run`: a RayJob or RayCluster that is deleted at the end, unless the run keeps it. Only the
/// `flags` of `address` count.
std::unique_ptr<Target> new_cluster(kube::Client& client, const Preparation& prepared, Address address,
                                    Context context);

}  // namespace helio::run::kubernetes
