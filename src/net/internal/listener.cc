#include "net/internal/listener.h"

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "base/text.h"
#include "os/log.h"

namespace helio::net {
namespace {

using asio::ip::tcp;

std::vector<tcp::endpoint> addresses_to_try(std::string_view text) {
  const size_t colon = text.rfind(':');
  const int64_t port =
      colon == std::string_view::npos ? -1 : parse_integer(text.substr(colon + 1)).value_or(-1);
  if (port < 0 || port > UINT16_MAX) throw Error("cannot listen on {:?}: expected host:port or :port", text);
  const auto number = static_cast<uint16_t>(port);
  const std::string host = replace_all(replace_all(text.substr(0, colon), "[", ""), "]", "");
  if (host.empty()) return {{tcp::v6(), number}, {tcp::v4(), number}};
  ErrorCode error;
  const auto address = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
  if (error) throw Error("cannot listen on {:?}: {} is not an IP address", text, host);
  return {{address, number}};
}

}  // namespace

tcp::acceptor listen(std::string_view text) {
  std::string cause;
  for (const tcp::endpoint& address : addresses_to_try(text)) {
    try {
      tcp::acceptor acceptor(os::event_loop(), address.protocol());
      acceptor.set_option(tcp::acceptor::reuse_address(true));
      if (address.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false));
      acceptor.bind(address);
      acceptor.listen();
      return acceptor;
    } catch (const boost::system::system_error& failure) {
      cause = failure.code().message();
    }
  }
  throw Error("cannot listen on {}: {}", text, cause);
}

Task<std::unique_ptr<Stream>> next_connection(tcp::acceptor& acceptor) {
  while (acceptor.is_open()) {
    ErrorCode error;
    tcp::socket socket(os::event_loop());
    co_await acceptor.async_accept(socket, asio::redirect_error(asio::use_awaitable, error));
    if (!error) {
      error = socket.set_option(tcp::no_delay(true), error);
      error = socket.set_option(tcp::socket::keep_alive(true), error);
      co_return tcp_stream(std::move(socket));
    }
    co_await os::sleep_for(100ms);
  }
  co_return nullptr;
}

Listener::Listener(std::string_view address, TlsServer::Protocol protocol, Serve serve)
    : acceptor_(listen(address)),
      port_(acceptor_.local_endpoint().port()),
      protocol_(protocol),
      serve_(std::move(serve)) {}

Task<> Listener::run() {
  os::TaskGroup group;
  group.spawn(accept(group));
  co_await group.run(os::forever());
}

Task<> Listener::accept(os::TaskGroup& group) {
  while (true) {
    std::unique_ptr<Stream> stream = co_await next_connection(acceptor_);
    if (!stream) co_return;
    if (connections_ == kMaxConnections) continue;
    ++connections_;
    group.spawn(admit(std::move(stream)));
  }
}

Task<> Listener::admit(std::unique_ptr<Stream> stream) {
  try {
    // Copy the TLS context, because the certificate may be replaced during the handshake.
    if (const std::optional<TlsServer> tls = tls_) stream = co_await tls->handshake(std::move(stream));
    if (stream) co_await serve_(*stream);
  } catch (const std::exception& error) {
    // Nothing that goes wrong with one connection may end the server.
    log::debug("Closed a connection", {{"error", error.what()}});
  }
  --connections_;
}

}  // namespace helio::net
