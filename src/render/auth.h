#pragma once

#include "model/cluster.h"

namespace helio::render {

inline constexpr std::string_view kAuthTokenKey = "auth_token";

/// Lets `container`, of a Pod with this spec, authenticate to the cluster if that asks for tokens.
void add_auth(Json& container, Json& pod_spec, const model::RayCluster& cluster);

/// The Secret of a cluster that names none. An empty `token` leaves it without data.
Json auth_secret(const model::RayCluster& cluster, std::string_view token);

}  // namespace helio::render
