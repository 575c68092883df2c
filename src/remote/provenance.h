#pragma once

#include "kube/client.h"

/// What our tools add to an object that they create.
namespace helio::remote {

/// Who the API server takes the caller for. Throws kube::ApiError.
Task<std::string> name_in_kubernetes(kube::Client& client);

/// Sets `annotation::kOwner`, unless the object has it. The owner is that of `earlier`, the object that it
/// updates. Else it is HELIO_OWNER, the caller's name in Kubernetes, or USER, whichever is known first.
Task<> record_owner(kube::Client& client, Json& object, const StringMap& environment, JsonView earlier = {});

/// Gives a generated cluster the namespace's default image in place of the official one, if there is a
/// default.
Task<> use_default_image(kube::Client& client, std::string ns, Json& cluster_spec);

}  // namespace helio::remote
