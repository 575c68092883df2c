#include "render/rocksdb.h"

#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "plan/cluster/policies.h"
#include "plan/core/owned_resources.h"

namespace helio::plan {
namespace {

/// Adds or removes the cluster among the claim's owners, as `deletionPolicy` asks.
void follow_deletion_policy(ClusterPass& pass, const ResourceView& claim, JsonView live, JsonView wanted) {
  const JsonView owner = wanted["metadata"]["ownerReferences"][0];
  if (owner.exists() == !claim.controller.uid.empty()) return;
  JsonArray owners;
  for (const JsonView other : live["metadata"]["ownerReferences"].items()) {
    if (other["uid"].text() != pass.cluster.meta.ref.uid) owners.push_back(other.json());
  }
  if (owner.exists()) owners.push_back(owner.json());
  Json changes;
  value_at(changes, {"metadata", "ownerReferences"}) = std::move(owners);
  pass.plan.actions.push_back({Patch{claim.ref, std::move(changes)}, "PVC", sequence_of(claim.ref),
                               owner.exists() ? "it goes with the cluster" : "it outlives the cluster"});
}

/// `claimName` may name the claim that the operator once made, which is then the user's to delete.
void release_named_claim(ClusterPass& pass) {
  const ObjectMeta& meta = pass.cluster.meta;
  const std::string name = pass.cluster.spec["gcsFaultToleranceOptions"]["storage"]["claimName"].text();
  const ResourceView* claim =
      name.empty() ? nullptr : pass.inputs.observed.resource({"v1", render::kClaim, meta.ref.ns, name});
  if (claim != nullptr && claim->controller.uid == meta.ref.uid)
    follow_deletion_policy(pass, *claim, parse_json(claim->content), {});
}

void warn_of_differences(ClusterPass& pass, const ResourceView& claim, JsonView live, JsonView wanted) {
  const auto size = [](JsonView spec) {
    return Quantity::from(spec["resources"]["requests"]["storage"]).value_or(Quantity());
  };
  Strings fields;
  if (size(wanted) > size(live)) fields.emplace_back("size");
  for (const char* field : {"storageClassName", "accessModes"}) {
    if (wanted[field].exists() && wanted[field].json() != live[field].json()) fields.emplace_back(field);
  }
  if (!fields.empty() && pass.cluster.status.observed_generation != pass.cluster.meta.generation)
    pass.warn("FailedToCreatePVC", fmt::format("Claim {} exists with another {}, and is used as it is",
                                               claim.ref.name, join(fields, " and ")));
}

}  // namespace

bool keep_gcs_claim(ClusterPass& pass) {
  std::optional<Json> wanted = render::gcs_claim(pass.cluster);
  if (!wanted) {
    release_named_claim(pass);
    return true;
  }
  const ObjectRef ref = ObjectRef::of(*wanted);
  const ResourceView* claim = pass.inputs.observed.resource(ref);
  if (claim == nullptr) {
    pass.plan.actions.push_back({Create{std::move(*wanted)}, "PVC", sequence_of(ref)});
    return !pass.pods.heads.empty();
  }
  if (claim->deleting || (!claim->controller.uid.empty() && !claim->belongs_to(pass.cluster.meta))) {
    // A running head keeps the claim from going, and its workers have no need of it.
    if (pass.pods.heads.empty()) report_taken(pass, *claim);
    return !pass.pods.heads.empty();
  }
  const Json live = parse_json(claim->content);
  warn_of_differences(pass, *claim, JsonView(live)["spec"], JsonView(*wanted)["spec"]);
  // A claim that somebody else made under this name is used, but never deleted.
  if (!claim->is_foreign) follow_deletion_policy(pass, *claim, live, *wanted);
  return true;
}

}  // namespace helio::plan
