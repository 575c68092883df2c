#pragma once

#include <memory>

#include "server/dispatcher.h"

namespace helio::server {

/// Serves the v1 API over gRPC, with reflection. The gRPC library's threads only do I/O: each call runs on
/// the event loop.
class GrpcServer {
 public:
  explicit GrpcServer(Dispatcher& dispatcher);
  GrpcServer(const GrpcServer&) = delete;
  GrpcServer& operator=(const GrpcServer&) = delete;
  ~GrpcServer();

  /// Takes over a connected socket.
  void adopt(int descriptor);
  /// Asks clients to go elsewhere. Each connection closes after its last call, or after `patience`.
  void close(Duration patience);
  /// Serves until cancelled.
  Task<> run();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace helio::server
