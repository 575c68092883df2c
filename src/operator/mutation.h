#pragma once

#include <string>

#include "base/json.h"

/// Detects what a mutating admission webhook has changed in an object that the operator wrote.
namespace helio::op {

/// The merge patch that puts back the labels, annotations and owner that the operator relies on. Null if
/// `stored` has them all. Webhooks are free to change anything else.
Json restoring_patch(JsonView sent, JsonView stored);

/// Names the vital metadata that `stored` has lost, such as "its label ray.io/group". Empty if none.
std::string fatal_loss(JsonView sent, JsonView stored);
/// Whether `stored` is a Pod that lacks the labels by which its cluster finds it.
bool is_unplaced_pod(JsonView stored);

/// A hash of the fields that a merge patch sets, without their values.
size_t hash_of_fields(const Json& patch);

/// A hash that is the same for two patches or statuses that differ only in their versions and times.
size_t hash_of_content(const Json& value);

}  // namespace helio::op
