#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "net/internal/tls.h"

namespace helio::net {

/// `text` is "host:port" or ":port". Throws Error.
asio::ip::tcp::acceptor listen(std::string_view text);

/// The next connection, or null once `acceptor` is closed. A failure to accept, such as a lack of
/// descriptors, is waited out.
Task<std::unique_ptr<Stream>> next_connection(asio::ip::tcp::acceptor& acceptor);

/// What every server does before it speaks: it accepts, turns away what is beyond its limit, and starts TLS.
class Listener {
 public:
  using Serve = std::function<Task<>(Stream&)>;

  static constexpr size_t kMaxConnections = 1024;

  Listener(std::string_view address, TlsServer::Protocol protocol, Serve serve);

  [[nodiscard]] uint16_t port() const { return port_; }
  [[nodiscard]] size_t connections() const { return connections_; }

  void use_certificate(const Certificate& certificate) { tls_ = TlsServer(certificate, protocol_); }
  /// Connections that are open go on.
  void close() { acceptor_.close(); }
  /// Until cancelled.
  Task<> run();

 private:
  Task<> accept(os::TaskGroup& group);
  Task<> admit(std::unique_ptr<Stream> stream);

  asio::ip::tcp::acceptor acceptor_;
  uint16_t port_;
  TlsServer::Protocol protocol_;
  Serve serve_;
  std::optional<TlsServer> tls_;
  size_t connections_ = 0;
};

}  // namespace helio::net
