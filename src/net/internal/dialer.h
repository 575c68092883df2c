#pragma once

#include <memory>
#include <optional>

#include "net/internal/stream.h"
#include "net/internal/tls.h"

namespace helio::net {

/// Opens connections to one endpoint, through its proxy and with its TLS.
class Dialer {
 public:
  explicit Dialer(Endpoint endpoint);

  [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
  [[nodiscard]] Task<std::unique_ptr<Stream>> dial(Instant deadline) const;

 private:
  Endpoint endpoint_;
  std::optional<TlsClient> tls_;
};

/// Asks the HTTP or SOCKS5 proxy at the other end of `stream` to open a tunnel to `server`.
Task<> open_tunnel(Stream& stream, const Url& proxy, const Url& server, Instant deadline);

}  // namespace helio::net
