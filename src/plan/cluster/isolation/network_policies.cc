#include <algorithm>
#include <set>

#include "plan/cluster/policies.h"
#include "plan/core/owned_resources.h"
#include "render/network/policies.h"

namespace helio::plan {
namespace {

/// A removed group's Pods stay closed while they drain. Without the field, the user has asked to open them.
bool is_still_needed(const ClusterPass& pass, const ResourceView& policy) {
  const ObjectRef& cluster = pass.cluster.meta.ref;
  return pass.cluster.spec["networkPolicy"].exists() &&
         std::ranges::any_of(pass.inputs.observed.pods(cluster.ns, cluster.name), [&](const PodView* pod) {
           return pod->is_worker &&
                  (render::policy_name(pass.cluster, pod->group) == policy.ref.name ||
                   render::policy_name(pass.cluster, pod->template_group()) == policy.ref.name);
         });
}

void warn_if_out_of_reach(ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  if (cluster.spec.denies_ingress() && pass.inputs.settings.render.reaches_ray_through_api_server &&
      cluster.status.observed_generation != cluster.meta.generation &&
      pass.inputs.observed.api_servers().addresses.empty() &&
      cluster.spec["networkPolicy"]["head"]["ingressRules"].items().empty())
    pass.warn("QuestionableSpec",
              "The operator reaches Ray through the API server, whose addresses it may not read. Admit them "
              "in networkPolicy.head.ingressRules");
}

}  // namespace

bool keep_network_policies(ClusterPass& pass) {
  const Observed& observed = pass.inputs.observed;
  warn_if_out_of_reach(pass);
  bool all_exist = true;
  std::set<std::string> wanted;
  for (Json& policy :
       render::network_policies(pass.cluster, pass.inputs.settings.render, observed.api_servers())) {
    const ObjectRef ref = ObjectRef::of(policy);
    wanted.insert(ref.name);
    const ResourceView* existing = observed.resource(ref);
    if (existing != nullptr && existing->controller.uid == pass.cluster.meta.ref.uid && !existing->deleting) {
      repair_object(*existing, policy, pass.plan);
      continue;
    }
    all_exist = false;
    if (existing == nullptr) {
      pass.plan.actions.push_back({Create{std::move(policy)}, ref.kind, sequence_of(ref)});
    } else {
      report_taken(pass, *existing, "NetworkPolicyNameCollision");
    }
  }
  const std::string& name = pass.cluster.meta.ref.name;
  for (const ResourceView* object : observed.resources_of(pass.cluster.meta.ref)) {
    const ObjectRef& ref = object->ref;
    const bool is_ours =
        ref.kind == render::kPolicy &&
        (ref.name == name + "-head" || ref.name.starts_with(render::policy_name(pass.cluster, "")));
    if (is_ours && !wanted.contains(ref.name) && !object->deleting && !is_still_needed(pass, *object))
      pass.plan.actions.push_back({Delete{ref}, ref.kind, sequence_of(ref), "the spec does not ask for it"});
  }
  return all_exist;
}

}  // namespace helio::plan
