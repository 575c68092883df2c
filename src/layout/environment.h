#pragma once

#include <string>
#include <variant>
#include <vector>

#include "layout/start_flags.h"

namespace helio::layout {

/// What only the target knows about a node, and fills in its own way.
enum class NodeFact : uint8_t { kClusterName, kNamespace, kNodeName, kGroupName };

struct Variable {
  std::string name;
  std::variant<std::string, NodeFact> value;
  bool yields_to_user = false;  ///< Left out if the template sets it.
};

/// How a node, or a container that runs before it, finds the head.
std::vector<Variable> head_location_variables(const HeadAddress& head);

/// The variables that a Ray node gets after the template's own. `creator_kind` is what the user applied.
std::vector<Variable> node_variables(const model::ClusterSpec& spec, const model::GroupSpec& group,
                                     const HeadAddress& head, const std::string& start_command,
                                     std::string_view creator_kind);

}  // namespace helio::layout
