#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/encoding.h"
#include "layout/service_names.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "plan/cluster/policies.h"
#include "plan/core/own_object.h"
#include "plan/core/owned_resources.h"
#include "render/all_objects.h"
#include "render/labels.h"
#include "render/names.h"
#include "render/network/routes.h"
#include "render/object.h"

namespace helio::plan {
namespace {

bool is_predecessors(const ResourceView& object, const model::RayCluster& cluster) {
  return object.controller.kind == model::kRayCluster && object.controller.name == cluster.meta.ref.name;
}

std::string why_taken(const ResourceView& object, const model::RayCluster& cluster) {
  const std::string what = fmt::format("{} {}", object.ref.kind, object.ref.name);
  if (is_predecessors(object, cluster))
    return what + " belongs to an earlier cluster of this name, and has yet to go";
  if (object.deleting) return what + " is being deleted, and has yet to go";
  if (object.lacks_token && object.ref.name == render::auth_secret_name(cluster))
    return what +
           " exists, and has no auth_token for Ray; add one, or name another Secret in "
           "authOptions.secretName";
  if (object.controller.uid.empty()) return what + " exists, and was not made for Ray; rename or delete it";
  return fmt::format("{} belongs to {} {}; rename one of the two", what, object.controller.kind,
                     object.controller.name);
}

void discard(ClusterPass& pass, const ResourceView& object, const std::string& why) {
  if (!object.deleting)
    pass.plan.actions.push_back({Delete{object.ref}, object.ref.kind, sequence_of(object.ref), why});
}

/// Keeps a head Service's cluster IP unless the spec sets one, since workers are connected through it.
void keep_address(const model::RayCluster& cluster, const ResourceView& service, Json& wanted) {
  if (!service.leads_to_head || service.cluster_ip == "None") return;
  if (!cluster.spec["headGroupSpec"]["headService"]["spec"]["clusterIP"].exists())
    object_at(wanted, {"spec"}).erase("clusterIP");
}

/// Keeps the selector and RoleBinding valid for the running head, which a template edit does not replace.
void fit_to_running_head(const PodView& head, bool is_head_service, Json& wanted) {
  if (is_head_service) select_running_head(head, wanted);
  const JsonView subjects = JsonView(wanted)["subjects"];
  if (!subjects.exists() || head.as_head->autoscaler_account.empty() ||
      subjects.item_with("name", head.as_head->autoscaler_account).exists())
    return;
  Json subject = subjects[0].json();
  value_at(subject, {"name"}) = head.as_head->autoscaler_account;
  array_at(wanted, {"subjects"}).push_back(std::move(subject));
}

void converge_resources(ClusterPass& pass, const ResourceView& existing, Json wanted) {
  // A token Secret is never replaced, and a resource without an owner is not ours to change.
  if (existing.content.empty() || existing.controller.uid.empty() || existing.deleting) return;
  keep_address(pass.cluster, existing, wanted);
  repair_object(existing, wanted, pass.plan);
}

/// Whether a resource that the spec does not ask for can be deleted: the operator would have created it, and
/// no Pod still needs it. The owner alone does not show this, since others may set it too.
bool is_left_over(const ClusterPass& pass, const ResourceView& object) {
  const model::RayCluster& cluster = pass.cluster;
  const std::string& name = cluster.meta.ref.name;
  const ObjectRef& ref = object.ref;
  if (ref.kind == "Ingress") return ref.name == render::ingress_name(cluster);
  if (ref.kind == "PodGroup") return ref.name == name;
  if (ref.kind == "Route") return ref.name == render::route_name(cluster);
  if (ref.kind == "ServiceAccount" || ref.kind.starts_with("Role")) {
    const bool is_named =
        JsonView(cluster.spec.head.pod_template)["spec"]["serviceAccountName"].text() == ref.name;
    return ref.name == render::tail50(name) && !(is_named && ref.kind == "ServiceAccount") &&
           std::ranges::all_of(pass.pods.heads,
                               [](const PodView* head) { return head->as_head->autoscaler_account.empty(); });
  }
  if (ref.kind != "Service") return false;
  // A RayService creates the serve Service for its clusters.
  if (ref.name == name + layout::kServeServiceSuffix)
    return !render::is_made_for(model::kRayService, cluster.meta);
  if (ref.name == name + layout::kHeadlessServiceSuffix)
    return std::ranges::all_of(pass.pods.workers,
                               [](const PodView* pod) { return !pod->host_index && !pod->has_host_name; });

  // A renamed head Service stays until no worker uses its old name.
  const ResourceView* successor =
      pass.inputs.observed.resource({"v1", "Service", ref.ns, render::head_service_name(cluster)});
  const std::string identifier =
      JsonView(parse_json(object.content))["metadata"]["labels"][render::label::kIdentifier].text();
  return object.leads_to_head && identifier == render::identifier(name, "head") && successor != nullptr &&
         std::ranges::all_of(pass.pods.workers, [&](const PodView* pod) {
           return pod->created_at >= successor->created_at && !pass.is_outdated(*pod);
         });
}

}  // namespace

void report_taken(ClusterPass& pass, const ResourceView& object, const std::string& reason) {
  const std::string message = why_taken(object, pass.cluster);
  pass.refusals.insert(pass.refusals.begin(),
                       {Verb::kCreate, object.ref.kind, message, sequence_of(object.ref)});
  pass.look_again_soon();
  if (!pass.cluster.status.conditions.has_reason(model::kReplicaFailure, "FailedCreate" + object.ref.kind))
    pass.warn(reason.empty() ? "FailedToCreate" + object.ref.kind : reason, message);
}

bool keep_resources(ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  bool may_start_pods = true;
  std::set<std::string> wanted;
  for (Json& object : render::cluster_resources(cluster, to_base64(pass.inputs.entropy),
                                                pass.inputs.settings.render, pass.pods.head_auth())) {
    const ObjectRef ref = ObjectRef::of(object);
    wanted.insert(sequence_of(ref));
    const bool is_head_service = ref.kind == "Service" && ref.name == render::head_service_name(cluster);
    if (const PodView* head = pass.pods.head()) fit_to_running_head(*head, is_head_service, object);
    const ResourceView* existing = pass.inputs.observed.resource(ref);
    if (existing == nullptr) {
      const bool pods_need_it = is_head_service || ref.kind == "PodGroup";
      pass.plan.actions.push_back({Create{std::move(object)}, ref.kind, sequence_of(ref), "", pods_need_it});
    } else if (existing->belongs_to(cluster.meta)) {
      converge_resources(pass, *existing, std::move(object));
    } else if (existing->lacks_token && !cluster.meta.annotations.contains(annotation::kTokenSecret)) {
      pass.plan.actions.push_back(
          {guarded_patch(cluster.meta, {"metadata", "annotations", annotation::kTokenSecret},
                         Json(ref.name + "-ray-token"))});
      may_start_pods = false;
    } else if (is_head_service || existing->lacks_token || is_predecessors(*existing, cluster)) {
      // Only these conflicts block Pods. Any other existing resource is used as it is.
      report_taken(pass, *existing);
      may_start_pods = false;
    }
  }
  for (const ResourceView* object : pass.inputs.observed.resources_of(cluster.meta.ref)) {
    if (!wanted.contains(sequence_of(object->ref)) && is_left_over(pass, *object))
      discard(pass, *object, "the spec does not ask for it");
  }
  return may_start_pods;
}

}  // namespace helio::plan
