#pragma once

#include <vector>

#include "plan/cluster/pass.h"
#include "plan/cluster/scaling/scaling.h"

/// The policies that a RayCluster's pass applies, each in the file that is named above it.
namespace helio::plan {

// resources.cc
/// Creates, repairs and removes the cluster's Services, RBAC, Secret and Ingress. Returns whether Pods may
/// start: they must not join another cluster through its head Service, or read the token of an earlier one.
bool keep_resources(ClusterPass& pass);

// status.cc
/// Fills in the part of the status that KubeRay has too.
void observe_status(ClusterPass& pass);

// auth.cc
/// Sets the TokenRequired condition from the running head. A replacement head keeps the mode recorded there.
void observe_auth(ClusterPass& pass);

/// Replaces the workers of a group that cannot join the head, since only one of the two uses tokens.
void replace_workers_of_another_auth_mode(ClusterPass& pass, const model::GroupSpec& group,
                                          const Pods& workers);

// health.cc
/// Sets the health conditions: Ready, PodsFailing and UpToDate.
void observe_health(ClusterPass& pass);

/// When a failed Pod may be deleted and replaced. The delay is a back-off, and keeps its logs readable.
Time kept_until(const ClusterPass& pass, const PodView& pod);

// idle.cc
/// Maintains the Idle condition, and suspends or deletes the cluster when its idle timeout has passed.
void watch_for_idleness(ClusterPass& pass);

// warm_up.cc
inline constexpr const char* kWarmUpJob = "heliostat-warm-up";

/// Runs one empty job on a pool's spare cluster, so that Ray's job agent connects and loads what it needs.
void warm_up(ClusterPass& pass);

// scaling/nodes.cc
/// Brings the head and the workers toward the spec.
void keep_nodes(ClusterPass& pass);

void remove_all_pods(ClusterPass& pass, const std::string& why);

// scaling/slices.cc: the extra handling that TPU slices need, beyond that of other replicas.
/// Sets the conditions about quotas, autoscaling and webhooks.
void observe_slices(ClusterPass& pass);
/// Why a group lacks slices, for causes that no Pod's status shows.
Trouble slice_trouble(ClusterPass& pass, const model::GroupSpec& group, const Pods& pods);
Trouble stuck_host_trouble(ClusterPass& pass, const Pods& pods);

void adapt_to_slices(ClusterPass& pass, const model::GroupSpec& group, ScalingPolicy& policy);
/// Stores slice indices and corrects `replicas`. Call before removing Pods, with one Scaling for each group.
void keep_slice_records(ClusterPass& pass, const std::vector<Scaling>& scalings);

}  // namespace helio::plan
