#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/cluster/cluster.h"

/// What the kubelet looks up for a container's variables, for targets that have no kubelet of ours.
namespace helio::layout {

/// Of the ConfigMap or Secret of this name among `objects`, decoded.
std::optional<StringMap> data_of(const std::vector<Json>& objects, std::string_view kind,
                                 const std::string& name);

/// For a `valueFrom` that names a key of one of `objects`, or one of the group's resources.
std::optional<std::string> stored_value(JsonView source, const model::GroupSpec& group,
                                        const std::vector<Json>& objects);

/// Replaces `$(NAME)` and `$$` as the kubelet does.
std::string expand_references(std::string_view text, const StringMap& variables);

}  // namespace helio::layout
