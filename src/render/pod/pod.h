#pragma once

#include <string_view>

#include "layout/nodes.h"
#include "render/settings.h"

namespace helio::render {

/// The Pod of a node. `replica_name` ties together the hosts of a multi-host replica.
/// `head_auth` is as for `Auth`.
Json ray_pod(const model::RayCluster& cluster, const layout::Node& node, std::string_view replica_name,
             const Settings& settings, JsonView head_auth = {});

/// The container that runs Ray in a stored Pod, where a webhook may have put another first.
JsonView ray_container_of(JsonView pod);

/// A name for a new replica of `group` that fits in a label.
std::string replica_name(const model::GroupSpec& group, std::string_view suffix);

/// TPU workers have them whatever the settings say, since their identity is kept there.
bool has_index_labels(const model::GroupSpec& group, const Settings& settings);

}  // namespace helio::render
