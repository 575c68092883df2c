#include <algorithm>

#include "layout/ports.h"
#include "model/annotations.h"
#include "model/cluster/options.h"
#include "plan/core/own_object.h"
#include "plan/core/owned_resources.h"
#include "plan/job/lookup.h"
#include "plan/service/policies.h"
#include "render/names.h"
#include "render/object.h"
#include "render/pod/fingerprint.h"
#include "render/service.h"

namespace helio::plan {
namespace {

/// Added to the deletion delay, so that every node learns of a Service's new endpoints first.
constexpr Duration kTimeForEndpointsToSpread = 2s;

/// Whether the previous operator had seen this spec and started no upgrade from this cluster. The cluster
/// then counts as current, whatever webhooks and queues have since changed in it.
bool was_found_current(const ServicePass& pass, const Member& member) {
  const model::ServiceStatus& stored = pass.service.status;
  const Member& newest = stored.pending.cluster_name.empty() ? pass.active : pass.pending;
  return &member == &newest && stored.observed_generation == pass.service.meta.generation &&
         pass.upgrades() && !stored.conditions.is_true(model::kRollbackInProgress);
}

/// Copies only the counts edited in the RayService, so the autoscaler's `replicas` and manual edits stay.
void pass_on_counts(JsonView wanted, JsonView given, bool is_autoscaled, Json& group) {
  const auto is_edited = [&](std::string_view field) { return wanted[field].json() != given[field].json(); };
  const auto pass_on = [&](std::string_view field) {
    object_at(group, {}).erase(field);
    if (wanted[field].exists()) value_at(group, {field}) = wanted[field].json();
  };
  if (is_edited("minReplicas") || is_edited("maxReplicas")) {
    pass_on("minReplicas");
    pass_on("maxReplicas");
  }
  for (const std::string_view field : {"priority", "suspend"}) {
    if (is_edited(field)) pass_on(field);
  }
  if (is_edited("replicas") && !is_autoscaled) pass_on("replicas");
}

void update_in_place(ServicePass& pass, const model::RayCluster& cluster) {
  const model::ClusterSpec& spec = pass.service.spec.cluster;
  const StringMap stamp = render::spec_stamp(spec);
  const auto is_there = [&](const auto& one) {
    return lookup(cluster.meta.annotations, one.first) == one.second;
  };
  const bool has_same_groups = std::ranges::all_of(stamp, is_there);
  const bool has_same_policy = spec["networkPolicy"].json() == cluster.spec["networkPolicy"].json();
  if (has_same_groups && has_same_policy) return;

  const Json given = parsed_or_null(parse_json, lookup(cluster.meta.annotations, annotation::kGivenCounts));
  JsonArray groups = cluster.spec["workerGroupSpecs"].items();
  for (const JsonView wanted : spec["workerGroupSpecs"].items()) {
    const std::string name = wanted["groupName"].text();
    auto* live = std::ranges::find_if(groups, [&](JsonView one) { return one["groupName"].text() == name; });
    if (live == groups.end()) {
      groups.push_back(wanted.json());
    } else {
      pass_on_counts(wanted, JsonView(given)[name], cluster.spec.autoscaling, *live);
    }
  }
  Patch patch = guarded_patch(cluster.meta, {"spec", "workerGroupSpecs"}, std::move(groups));
  render::set_annotations(patch.changes, stamp);
  if (!has_same_policy)
    value_at(patch.changes, {"spec", "networkPolicy"}) =
        replacing(spec["networkPolicy"], cluster.spec["networkPolicy"]);
  pass.plan.actions.push_back({std::move(patch), "RayCluster", cluster.meta.ref.name,
                               has_same_groups ? "the service's networkPolicy has changed"
                                               : "the service's worker groups have changed"});
}

/// Copies the annotations that take effect on a running cluster.
void pass_on_options(ServicePass& pass, const model::RayCluster& cluster) {
  for (const char* key :
       {annotation::kMaxDisrupted, annotation::kFallback, annotation::kFallbackAfter, annotation::kOwner}) {
    const std::string wanted = lookup(pass.service.meta.annotations, key);
    if (wanted != lookup(cluster.meta.annotations, key))
      pass.annotate(cluster.meta.ref, key, wanted.empty() ? Json() : Json(wanted));
  }
}

/// Whether the cluster is still ending its clients' kept connections; see `close_kept_connections`.
bool is_closing_connections(ServicePass& pass, const model::RayCluster& cluster, Time retired_at) {
  const PodView* head = ClusterPods::of(cluster.meta, pass.inputs).head();
  return head != nullptr && head->is_serving() && !head->ip.empty() &&
         head->closed != PodView::Closed::kCluster &&
         !pass.reached(retired_at + model::ClusterOptions::from(cluster.meta.annotations).drain_timeout);
}

/// Whether the cluster has the spec's proxy options. Serve ignores changes, so they need a new cluster.
bool has_wanted_proxies(ServicePass& pass, const Member& member) {
  const model::RayCluster& cluster = *member.cluster;
  const model::ServeProxy wanted = pass.service.spec.proxy();
  if (cluster.meta.annotations.contains(annotation::kServeProxy))
    return wanted.behaves_like(model::ServeProxy::in_annotations(cluster.meta.annotations));
  // A cluster without the annotation is assumed to match, unless the spec now names another port.
  const int64_t in_use = layout::serve_port(cluster, cluster.spec.head);
  if (&member == &pass.pending || wanted.port.value_or(in_use) == in_use)
    pass.annotate(cluster.meta.ref, annotation::kServeProxy, Json(wanted.to_annotation()));
  return true;
}

void name_pending_cluster(ServicePass& pass) {
  pass.status.pending.cluster_name =
      pass.service.meta.ref.name + "-" + render::name_suffix(pass.inputs.entropy);
  // The deadline counts from when this condition began.
  if (!pass.status.active.cluster_name.empty()) pass.status.conditions.remove(model::kUpgradeInProgress);
}

void create_pending_cluster(ServicePass& pass) {
  // Replaced clusters stay for the deletion delay, so quick edits or a webhook could pile up GPUs.
  constexpr ptrdiff_t kMaxClusters = 5;
  const auto stays = [](const model::RayCluster& cluster) { return !cluster.meta.deleting; };
  if (std::ranges::count_if(pass.clusters, stays) >= kMaxClusters) {
    pass.obstacle = "The new cluster waits until an earlier one has been deleted";
    return;
  }
  const bool starts_empty = pass.service.spec.is_incremental() && pass.active.cluster != nullptr;
  Json cluster = render::service_cluster(pass.service, pass.status.pending.cluster_name, starts_empty);
  for (const char* key : {annotation::kServeConfig, annotation::kRetiredAt})
    object_at(cluster, {"metadata", "annotations"}).erase(key);
  if (const auto record = config_record(pass))
    render::set_annotations(cluster, {{annotation::kServeConfig, *record}});
  pass.plan.actions.push_back({.request = Create{std::move(cluster)},
                               .subject = "RayCluster",
                               .sequence = "new cluster",
                               .slot = "new cluster"});
}

}  // namespace

bool adopt_clusters(ServicePass& pass) {
  for (const Member* member : {&pass.active, &pass.pending}) {
    const model::RayCluster* cluster = member->cluster;
    if (cluster == nullptr ||
        lookup(cluster->meta.annotations, render::kHashVersion) == render::kOwnHashVersion)
      continue;
    const model::ClusterSpec& wanted = pass.service.spec.cluster;
    StringMap stamp = render::spec_stamp(was_found_current(pass, *member) ? wanted : cluster->spec);
    stamp[annotation::kGivenCounts] = render::spec_stamp(wanted).at(annotation::kGivenCounts);
    Json changes;
    render::set_annotations(changes, stamp);
    pass.plan.actions.push_back({Patch{cluster->meta.ref, std::move(changes)}});
  }
  return !pass.plan.actions.empty();
}

void compare_with_spec(ServicePass& pass, Member& member) {
  if (member.cluster == nullptr) return;
  const StringMap& stamp = member.cluster->meta.annotations;
  const auto groups = static_cast<size_t>(parse_integer(lookup(stamp, render::kGroupCount)).value_or(0));
  member.is_current =
      lookup(stamp, render::kSpecHash) == render::stamped_hash(pass.service.spec.cluster, groups);
  if (!member.is_current) return;
  const size_t earlier_actions = pass.plan.actions.size();
  member.is_current = has_wanted_proxies(pass, member);
  // One patch for each pass: the first would outdate the resourceVersion that the second requires.
  if (member.is_current && pass.plan.actions.size() == earlier_actions)
    update_in_place(pass, *member.cluster);
  if (member.is_current && pass.plan.actions.size() == earlier_actions)
    pass_on_options(pass, *member.cluster);
}

void choose_pending_cluster(ServicePass& pass) {
  const bool is_needed =
      pass.active.cluster == nullptr ||
      ((!pass.active.is_current || pass.active.must_move) && pass.upgrades() && !pass.has_given_up());
  const std::string& name = pass.status.pending.cluster_name;
  if (pass.wants_pending()) return;
  if (is_needed && !name.empty() && pass.find_cluster(name) == nullptr) {
    create_pending_cluster(pass);
    return;
  }
  pass.drop_pending();
  if (is_needed) name_pending_cluster(pass);
}

void retire_clusters(ServicePass& pass) {
  const model::ServiceStatus& stored = pass.service.status;
  for (const model::RayCluster& cluster : pass.clusters) {
    const ObjectRef& ref = cluster.meta.ref;
    if (cluster.meta.deleting || ref.name == stored.active.cluster_name ||
        ref.name == stored.pending.cluster_name || gets_requests(pass, ref.name))
      continue;
    const std::optional<Time> since = parse_time(lookup(cluster.meta.annotations, annotation::kRetiredAt));
    if (!since) {
      pass.annotate(ref, annotation::kRetiredAt, Json(format_micro_time(pass.inputs.now)));
    } else if (pass.reached(*since + pass.service.spec.deletion_delay + kTimeForEndpointsToSpread) &&
               !is_closing_connections(pass, cluster, *since)) {
      // A RayJob may have selected it.
      if (unfinished_job_on(pass.inputs.observed, ref).empty()) {
        pass.plan.actions.push_back(
            {Delete{ref}, "RayCluster", ref.name, "it is neither active nor pending"});
      } else {
        pass.look_again_soon();
      }
    }
  }
}

}  // namespace helio::plan
