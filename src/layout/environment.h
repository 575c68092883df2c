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
std::vector<Variable> node_variables(const model::ClusterSpec& spec, const model::GroupSpec& group,
                                     const HeadAddress& head, const std::string& start_command,
                                     std::string_view creator_kind);

/// A raylet often tries its own object store a moment too early, and would then sleep for a second. These
/// shorten that pause. They are right only together, so a container that may set one itself gets neither.
std::vector<Variable> short_pause_variables(JsonView container);

}  // namespace helio::layout
