#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/cluster/cluster.h"

/// Resolves a container's environment variables as the kubelet would, for targets other than Kubernetes.
namespace helio::layout {

/// Returns the decoded data of the ConfigMap or Secret with this name in `objects`.
std::optional<StringMap> data_of(const std::vector<Json>& objects, std::string_view kind,
                                 const std::string& name);

/// Resolves a `valueFrom` that refers to a key in one of `objects`, or to the group's CPU or other resources.
std::optional<std::string> stored_value(JsonView source, const model::GroupSpec& group,
                                        const std::vector<Json>& objects);

/// Replaces `$(NAME)` and `$$` as the kubelet does.
std::string expand_references(std::string_view text, const StringMap& variables);

}  // namespace helio::layout
