#pragma once

#include <optional>
#include <string>

#include "plan/service/pass.h"

/// The policies that a RayService's pass applies, each in the file that is named above it.
namespace helio::plan {

// suspension.cc
/// Handles `spec.suspend`; a suspension that has begun always completes. True if the pass must stop here.
bool follow_suspension(ServicePass& pass);

/// Suspends and resumes the clusters as `rayClusterConfig.suspend` says, which is how Kueue preempts a
/// service. Returns whether any needed that.
bool pass_on_cluster_suspension(ServicePass& pass);

// clusters.cc
/// Annotates clusters that another operator created with their spec's hash. Returns whether any needed it.
bool adopt_clusters(ServicePass& pass);

/// Sets `member.is_current`, and applies the spec edits that need no new cluster.
void compare_with_spec(ServicePass& pass, Member& member);

/// Names, creates or abandons the pending cluster.
void choose_pending_cluster(ServicePass& pass);

/// Deletes the clusters that are not active, pending or receiving requests, after the deletion delay.
void retire_clusters(ServicePass& pass);

// serve.cc
/// The Serve configuration to store on a cluster for upgrades. Nothing if upgrades are off or it is too big.
std::optional<std::string> config_record(const ServicePass& pass);

/// Lets the pending cluster take requests despite failed applications that the service does not serve anyway.
void excuse_failed_applications(ServicePass& pass);

/// Keeps the spec's Serve configuration deployed on the member or, unless it `follows_spec`, the recorded
/// one. Copies application statuses, and keeps requests off a head that cannot take them.
void keep_serving(ServicePass& pass, Member& member, bool follows_spec);

// disruption.cc

/// Sets `must_move` if the active head is evicted, or its node or its certificate is ending. Releases a held
/// head that need not wait for a new cluster. Call it after `keep_serving`.
void follow_leaving_heads(ServicePass& pass);
/// Whether some application has a live replica of each of its deployments. Nothing if that is not known.
std::optional<bool> has_replicas_to_answer(const Member& member);

// traffic.cc
/// The cluster that the serve Service selects. Empty if there is none.
std::string selected_cluster(const ServicePass& pass);
/// Whether a Service or a route, as it is now, sends requests to the cluster.
bool gets_requests(const ServicePass& pass, const std::string& cluster);

/// Points the serve Service and the head Services at `cluster`.
void send_requests_to(ServicePass& pass, const model::RayCluster& cluster);

struct Split {
  bool is_written = false;    ///< The HTTPRoute's weights match the status.
  bool is_in_effect = false;  ///< The Gateway's controller has also accepted them.
};

/// With incremental upgrades: keeps each cluster's own Service, the Gateway and its route.
Split split_requests(ServicePass& pass, const model::RayCluster& active);

// upgrade.cc
/// Gives each cluster its capacity and its share of the requests, or none without incremental upgrades.
void assign_shares(ServicePass& pass);

/// Moves requests to the cluster that the spec asks for: all at once when it can serve, or step by step.
void advance_upgrade(ServicePass& pass);

// status.cc
/// The reason why a service that has never served is not ready.
inline constexpr const char* kInitializing = "Initializing";

/// Counts the endpoints, and sets Ready and UpgradeInProgress.
void observe_service(ServicePass& pass);

/// Sets Stalled and Reconciling from the other conditions.
void report_progress(ServicePass& pass);
/// Whether the service missed its initializing timeout, which is permanent.
bool has_timed_out(const model::ServiceStatus& status);

}  // namespace helio::plan
