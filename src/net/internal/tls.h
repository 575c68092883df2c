#pragma once

#include <memory>

#include <boost/asio/ssl/context.hpp>

#include "net/certificate.h"
#include "net/internal/stream.h"

namespace helio::net {

/// Certificates and keys, parsed once for many connections.
class TlsClient {
 public:
  /// Throws Error if a certificate or key cannot be parsed.
  explicit TlsClient(const TlsOptions& options);

  /// Starts TLS 1.2 or later on `inner`, verifying that the peer is `host`.
  [[nodiscard]] Task<std::unique_ptr<Stream>> handshake(std::unique_ptr<Stream> inner, std::string host,
                                                        Instant deadline) const;

 private:
  std::shared_ptr<asio::ssl::context> context_;
  std::string server_name_;
};

class TlsServer {
 public:
  enum class Protocol : uint8_t { kHttp1, kHttp2 };

  /// Throws Error if the certificate or key cannot be parsed, or if they do not match.
  TlsServer(const Certificate& certificate, Protocol protocol);

  /// Returns null if the handshake fails or times out.
  [[nodiscard]] Task<std::unique_ptr<Stream>> handshake(std::unique_ptr<Stream> inner) const;

 private:
  std::shared_ptr<asio::ssl::context> context_;
};

}  // namespace helio::net
