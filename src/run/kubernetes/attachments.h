#pragma once

#include "kube/client.h"
#include "os/console.h"
#include "ray/code/package.h"

/// The Secrets and ConfigMaps that belong to one run or service, and go when it does. These functions throw
/// Error.
namespace helio::run::kubernetes {

/// Creates `resource` for the stored object `owner`. It replaces one from an earlier owner of the same name.
/// One that belongs to nobody is used as it is, unless it was to hold secret values.
Task<> attach(kube::Client& client, Json resource, ObjectRef owner, const os::Console& console);

/// Deletes those of `resources` that only `owner` has, without waiting for the garbage collector.
Task<> remove_attached(kube::Client& client, const std::vector<Json>& resources, ObjectRef owner);

/// Whether each of these exists already, and has this very content. One that is not attached to an object
/// named like `owner` counts as the same, since `attach` would leave it.
Task<bool> are_unchanged(kube::Client& client, const std::vector<Json>& resources, ObjectRef owner);

/// The packages' size together, which must be within `model::stored_code::kMaxBytes` to be stored.
uintmax_t size_of(const std::vector<ray::Package>& packages);
/// Tells the operator that the object's code is stored.
void mark_code_as_stored(Json& object);
Task<> store_code(kube::Client& client, const std::vector<ray::Package>& packages, ObjectRef owner,
                  const os::Console& console);
/// Deletes the owner's stored packages and secret values, except for those that `specs_in_use` mentions.
Task<> remove_unused_secrets(kube::Client& client, ObjectRef owner, std::string specs_in_use);

}  // namespace helio::run::kubernetes
