#pragma once

#include <string>

#include "base/json.h"

/// What an admission webhook has done to an object on its way from the operator to the store.
namespace helio::op {

/// The merge patch that puts back the labels, annotations and owner that the operator relies on. Null if
/// `stored` has them all. Anything else is the webhook's to change.
Json restoring_patch(JsonView sent, JsonView stored);

/// What `stored` lacks that the operator cannot do without, such as "its label ray.io/group". Empty if
/// nothing.
std::string fatal_loss(JsonView sent, JsonView stored);
/// Whether it is a Pod that lacks the labels by which its cluster finds it.
bool is_unplaced_pod(JsonView stored);

/// A hash of the fields that a merge patch sets, without their values.
size_t hash_of_fields(const Json& patch);

/// A hash that is the same for two patches or statuses that differ only in their versions and times.
size_t hash_of_content(const Json& value);

}  // namespace helio::op
