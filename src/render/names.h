#pragma once

#include <string>
#include <string_view>

#include "model/cluster/cluster.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr size_t kSuffixLength = 5;

/// The last 50 characters of `name`, made to start with a letter.
std::string tail50(std::string_view name);

/// The value of `ray.io/identifier`.
std::string identifier(std::string_view owner_name, std::string_view node_type);

/// The `generateName` of a group's Pods.
std::string pod_name_prefix(const model::RayCluster& cluster, const model::GroupSpec& group);

std::string head_service_name(const model::RayCluster& cluster);
std::string head_service_host(const model::RayCluster& cluster, const Settings& settings);
std::string auth_secret_name(const model::RayCluster& cluster);
std::string autoscaler_account_name(const model::RayCluster& cluster);

/// Five characters like a `generateName` suffix, but derived deterministically from `seed`.
std::string name_suffix(std::string_view seed);

}  // namespace helio::render
