#pragma once

#include "akash/ray_start.h"
#include "akash/sdl/sdl.h"

namespace helio::akash {

/// A service that starts a Ray node.
struct RayNode {
  Service service;
  RayStart start;

  [[nodiscard]] Place command() const {
    return service.definition[service.definition["args"].items().empty() ? "command" : "args"];
  }
  [[nodiscard]] std::string token() const;
  /// Whether its range of worker ports is too short for its CPUs. Each worker or driver process takes one.
  [[nodiscard]] bool lacks_worker_ports() const;
  [[nodiscard]] int64_t worker_ports() const;
};

std::vector<RayNode> ray_nodes(const Place& sdl);

/// Adds warnings and notes about an SDL's Ray services, if it has any.
void advise(const Place& sdl, Problems& problems);

}  // namespace helio::akash
