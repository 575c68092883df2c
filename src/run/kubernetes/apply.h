#pragma once

#include "run/kubernetes/launch.h"

/// Leaves an object and its local code with the operator, so that it needs nothing more from this machine.
namespace helio::run::kubernetes {

/// Packs the local code that the object names into `launch.code`, and has the object name the packages.
/// Relative paths start at `folder`. Throws Error.
void pack_for_operator(Launch& launch, const os::Path& folder, const StringMap& environment);

/// Says why the code cannot be stored, or returns "" if it can.
std::string why_not_storable(const std::vector<ray::Package>& code);

/// Creates a RayJob that the operator submits, as `create` does. Throws Error.
Task<Json> start_detached(kube::Client& client, Launch launch, Context context);

/// Whether `apply` made this RayJob, and whether from this very `job`.
bool is_applied_job(JsonView live);
bool is_same_job(JsonView live, const Json& job);

/// Gives the object the mark of `live` that changes with the secret values, as `apply` does if none has.
void copy_secrets_version(Json live, Json& object);

enum class Applied : uint8_t { kCreated, kChanged, kUnchanged };

/// Creates or updates an object of any of Ray's kinds. A RayJob that has changed is run again. Throws Error.
Task<Applied> apply(kube::Client& client, Launch launch, Context context);

}  // namespace helio::run::kubernetes
