#pragma once

#include <memory>

#include "net/websocket.h"

namespace helio::net {

/// Listens on loopback, and joins each connection to a pipe of its own.
class Relay {
 public:
  /// On `preferred_port` if that is free, and else on any. `open` may give null, which drops that connection.
  Relay(uint16_t preferred_port, OpenPipe open);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  [[nodiscard]] uint16_t port() const;
  /// Until cancelled, or until `open` throws.
  Task<> run();

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace helio::net
