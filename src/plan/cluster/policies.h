#pragma once

#include <vector>

#include "base/formats/exposition.h"
#include "plan/cluster/pass.h"
#include "plan/cluster/scaling/draining.h"
#include "plan/cluster/scaling/scaling.h"

/// The policies that a RayCluster's pass applies, each in the file that is named above it.
namespace helio::plan {

// resources.cc
/// Creates, repairs and removes the cluster's Services, RBAC, Secret and Ingress. Returns whether Pods may
/// start: they must not join another cluster through its head Service, or read the token of an earlier one.
bool keep_resources(ClusterPass& pass);
/// Reports that an object which Pods need has its name taken. `reason` is the event's, if not the usual one.
void report_taken(ClusterPass& pass, const ResourceView& object, const std::string& reason = "");

// rocksdb.cc
/// Keeps the claim for the GCS's state. Returns whether Pods may start.
bool keep_gcs_claim(ClusterPass& pass);

// isolation/network_policies.cc
/// Creates, repairs and removes the cluster's NetworkPolicies. Returns whether all exist, so Pods may start.
bool keep_network_policies(ClusterPass& pass);

// isolation/certificates.cc
/// Creates the Secrets that `tlsOptions` needs. Returns whether all exist, so Pods may start.
bool keep_tls_secrets(ClusterPass& pass);
/// Replaces the Pods that KubeRay made, before their certificates run out. Ray reads its certificate once.
void renew_certificates(ClusterPass& pass, Draining& draining);
/// Replaces the workers that cannot join the head, since only one of the two uses TLS.
void replace_workers_of_another_tls_mode(ClusterPass& pass, const Pods& workers);

// node_labels.cc
/// Why this operator cannot honour the spec's `labelRefs`, if so.
std::optional<Event> refusal_of_label_refs(const ClusterPass& pass);
void deliver_node_labels(ClusterPass& pass);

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

/// Sets Stalled and Reconciling from the other conditions.
void report_progress(ClusterPass& pass);
/// When a failed Pod may be deleted and replaced. The delay is a back-off, and keeps its logs readable.
Time kept_until(const ClusterPass& pass, const PodView& pod);

// idle.cc
/// Maintains the Idle condition, and suspends or deletes the cluster when its idle timeout has passed.
void watch_for_idleness(ClusterPass& pass);
/// Removes `model::kIdleFinalizer` from a cluster that is being deleted. Returns false if it has none.
bool release_idle_finalizer(ClusterPass& pass);

// warm_up.cc
inline constexpr const char* kWarmUpJob = "heliostat-warm-up";

/// Runs one empty job on a pool's spare cluster, so that Ray's job agent connects and loads what it needs.
void warm_up(ClusterPass& pass);

// metrics.cc

void add_cluster_metrics(JsonView object, Exposition& metrics);
/// What its Pods hold, and how much of that Ray has given to work.
void add_cluster_usage(JsonView object, const Observed& observed, const Answers& answers,
                       Exposition& metrics);

// disruption/notices.cc

/// Drains the replicas that are evicted, no longer needed, or on a node with a notice. Takes them out of
/// `pods`, so that they are replaced at once, and returns their indices.
std::set<int64_t> see_off_leaving_replicas(ClusterPass& pass, const model::GroupSpec& group, Pods& pods,
                                           Draining& draining);
/// Records on the head that its node is ending, or no longer is. A head is never drained.
void follow_notice_of_head(ClusterPass& pass);
/// Lets held Pods end at once, unless they were evicted; see render/pod/shutdown.h.
void release_deleted_pods(ClusterPass& pass);

// disruption/consolidation.cc

/// Keeps the annotations in `kPins` on the head and on busy workers. Call it after all else that drains.
void keep_pins(ClusterPass& pass, Draining& draining);
/// For a cluster whose spec is refused, where nothing else would let those nodes go.
void unpin_on_ending_nodes(ClusterPass& pass);
/// Has a new Pod prefer other nodes to the ending ones that the cluster is on, which may still accept it.
void avoid_ending_nodes(const ClusterPass& pass, Json& pod);
/// Gives them to a new head, and to a job's new worker.
void pin_new_pod(const ClusterPass& pass, const model::GroupSpec& group, Json& pod);

// disruption/budget.cc

/// Keeps the PodDisruptionBudget of a service's cluster, or of one that asks for it.
void keep_budget(ClusterPass& pass);

// disruption/connections.cc

inline constexpr const char* kCloseConnectionsJob = "heliostat-close-connections-";
/// Runs a job that moves clients' kept connections off a service's Pods that are about to go.
void close_kept_connections(ClusterPass& pass);

// scaling/reapplied.cc

/// Puts back the autoscaler's `replicas` after a manifest with unchanged ones is applied again. Returns true
/// if scaling must wait for that.
bool undo_reapplied_replicas(ClusterPass& pass);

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
