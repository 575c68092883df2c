#pragma once

#include "kube/client.h"
#include "plan/core/plan.h"

/// What a forecast needs from the API server. Nothing here stores anything. These functions throw Error.
namespace helio::preview {

/// The settings in the operator's Deployment, or the usual ones if the user may not see it.
Task<plan::Settings> settings_of_operator(kube::Client& client, std::string ns);

/// What the operator watches in a namespace, apart from Secrets and other kinds that decide no Pod's fate.
Task<std::vector<Json>> watched_objects(kube::Client& client, std::string ns, plan::Settings settings);

/// Who applies `live` on the server's side, such as Flux or `helio apply`. Empty if nobody does.
std::string applier_of(JsonView live);

/// The object as it would be stored if `manifest` were applied in the way that `live` has been. Webhooks and
/// policies have their say, in a dry run. `live` is null for a new object.
Task<Json> dry_run(kube::Client& client, Json live, Json manifest);

/// The same for `helio replace`.
Task<Json> dry_run_replacement(kube::Client& client, Json live, Json manifest);

}  // namespace helio::preview
