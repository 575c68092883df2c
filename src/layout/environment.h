#pragma once

#include <string>
#include <variant>
#include <vector>

#include "layout/start_flags.h"

namespace helio::layout {

/// A value that only the target (such as Kubernetes or a local run) knows, and fills in for each node.
enum class NodeFact : uint8_t { kClusterName, kNamespace, kNodeName, kGroupName };

struct Variable {
  std::string name;
  std::variant<std::string, NodeFact> value;
  bool yields_to_user = false;  ///< Left out if the template sets it.
};

/// The variables that tell a worker, or its init container, where the head is.
std::vector<Variable> head_location_variables(const HeadAddress& head);

/// The variables that a Ray node gets after the template's own. `creator_kind` is the kind the user applied.
/// `container` is the group's Ray container, with whatever the operator's defaults have added to it.
std::vector<Variable> node_variables(const model::ClusterSpec& spec, const model::GroupSpec& group,
                                     JsonView container, const HeadAddress& head,
                                     const std::string& start_command, std::string_view creator_kind);

}  // namespace helio::layout
