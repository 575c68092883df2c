#pragma once

#include <cstdint>
#include <vector>

#include "os/descriptor.h"

namespace helio::run::local {

/// Loopback TCP ports for Ray to listen on later. Each is claimed by holding the UDP port of the same number,
/// so two runs never choose the same one, and a claim ends with its process.
class PortClaims {
 public:
  /// Claims `preferred` if it is free, or else a port below the ephemeral range. Throws Error.
  uint16_t claim(uint16_t preferred = 0);

 private:
  bool try_claim(uint16_t port);

  std::vector<os::Descriptor> held_;
  uint16_t next_ = 20000;
};

}  // namespace helio::run::local
