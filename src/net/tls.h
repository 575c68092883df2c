#pragma once

#include <memory>

#include "net/stream.h"

namespace helio::net {

/// Certificates and keys, parsed once for many connections.
class TlsClient {
 public:
  /// Throws Error if any of them cannot be read.
  explicit TlsClient(const TlsOptions& options);

  /// Starts TLS 1.2 or later on `inner`, verifying that the peer is `host`.
  [[nodiscard]] Task<std::unique_ptr<Stream>> handshake(std::unique_ptr<Stream> inner, std::string host,
                                                        Instant deadline) const;

 private:
  struct Context;
  std::shared_ptr<Context> context_;
  std::string server_name_;
};

}  // namespace helio::net
