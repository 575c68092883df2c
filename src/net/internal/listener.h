#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "net/internal/tls.h"

namespace helio::net {

/// `text` is "host:port" or ":port". Throws Error.
asio::ip::tcp::acceptor listen(std::string_view text);

/// Returns the next connection, or null once `acceptor` is closed. Retries if accepting fails, for example
/// for lack of file descriptors.
Task<std::unique_ptr<Stream>> next_connection(asio::ip::tcp::acceptor& acceptor);

/// The part that all servers share: accepts connections, drops those over the limit, and starts TLS.
class Listener {
 public:
  using Serve = std::function<Task<>(Stream&)>;

  static constexpr size_t kMaxConnections = 1024;

  Listener(std::string_view address, TlsServer::Protocol protocol, Serve serve);

  [[nodiscard]] uint16_t port() const { return port_; }
  [[nodiscard]] size_t connections() const { return connections_; }

  void use_certificate(const Certificate& certificate) { tls_ = TlsServer(certificate, protocol_); }
  /// Stops accepting connections. Open ones are not affected.
  void close() { acceptor_.close(); }
  /// Serves until cancelled.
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
