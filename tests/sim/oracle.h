#pragma once

#include <string>

#include "sim/world.h"

/// What must hold. Each throws std::logic_error.
namespace helio::testing {

void require(bool condition, const std::string& what);

/// At every moment. `first_change` is where in the server's history the last call left off.
void check_safety(const ModelApiServer& server, const World& world, size_t first_change);

// Once the faults have stopped and the operator has come to rest.
void check_cluster(const ModelApiServer& server);
void check_idle_cluster(const ModelApiServer& server);
void check_jobs(const ModelApiServer& server);

}  // namespace helio::testing
