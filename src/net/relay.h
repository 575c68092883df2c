#pragma once

#include <memory>

#include "net/websocket.h"

namespace helio::net {

/// Listens on loopback, and forwards each connection through a new Pipe or to an endpoint.
class Relay {
 public:
  /// Listens on `preferred_port`, or on any port if it is taken. A null from `open` drops that connection.
  Relay(uint16_t preferred_port, OpenPipe open);
  /// Adds the endpoint's TLS and proxy to each connection.
  Relay(uint16_t preferred_port, Endpoint endpoint);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  [[nodiscard]] uint16_t port() const;
  /// Runs until cancelled, or until `open` throws.
  Task<> run();

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace helio::net
