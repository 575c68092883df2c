#include "remote/pod_security.h"

#include "model/cluster/sizing.h"

namespace helio::remote {
namespace {

void restrict_containers(Json& group) {
  for (Json& container : array_at(group, {"template", "spec", "containers"})) {
    Json context = model::restricted_security_context();
    if (const JsonView own = JsonView(container)["securityContext"]; own.exists())
      merge_patch(context, own.json());
    value_at(container, {"securityContext"}) = std::move(context);
  }
}

}  // namespace

Task<> fit_to_pod_security(kube::Client& client, std::string ns, Json& cluster_spec) {
  const ObjectRef ref{"v1", "Namespace", "", std::move(ns)};
  std::optional<Json> found;
  try {
    found = co_await client.get(ref);
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
  }
  if (!found || ObjectMeta::of(*found).labels["pod-security.kubernetes.io/enforce"] != "restricted")
    co_return;
  restrict_containers(value_at(cluster_spec, {"headGroupSpec"}));
  for (Json& group : array_at(cluster_spec, {"workerGroupSpecs"})) restrict_containers(group);
}

}  // namespace helio::remote
