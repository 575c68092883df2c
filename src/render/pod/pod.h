#pragma once

#include <string_view>

#include "layout/nodes.h"
#include "render/settings.h"

namespace helio::render {

/// A Pod with this volume waits for `annotation::kNodeLabels`.
inline constexpr const char* kNodeLabelsVolume = "heliostat-node-labels";

/// The Pod for one Ray node. `replica_name` is shared by the hosts of a multi-host replica. See `Auth` for
/// `head_auth`.
Json ray_pod(const model::RayCluster& cluster, const layout::Node& node, std::string_view replica_name,
             const Settings& settings, JsonView head_auth = {});

/// Finds the Ray container in an existing Pod. A webhook may have put another container first.
JsonView ray_container_of(JsonView pod);

/// A name for a new replica of `group` that fits in a label.
std::string replica_name(const model::GroupSpec& group, std::string_view suffix);

/// Whether a group's Pods get index labels. TPU workers always do, because their identity is stored there.
bool has_index_labels(const model::GroupSpec& group, const Settings& settings);

}  // namespace helio::render
