#include "net/internal/dialer.h"

#include <netinet/tcp.h>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "os/platform.h"

namespace helio::net {
namespace {

using asio::ip::tcp;
using Addresses = std::vector<tcp::endpoint>;

constexpr Duration kDialTimeout = 30s;
constexpr int kKeepAliveSeconds = 30;

/// The system's resolver cannot be interrupted, so a lookup that takes too long is left to end by itself.
Task<Addresses> resolve(const Url& url, Instant deadline) {
  ErrorCode not_numeric;
  const auto address = asio::ip::make_address(url.host, not_numeric);
  if (!not_numeric) co_return Addresses(1, tcp::endpoint(address, url.port));

  struct Lookup {
    tcp::resolver resolver{os::event_loop()};
    std::optional<ErrorCode> outcome;
    Addresses addresses;
    os::Notifier done;
  };
  const auto lookup = std::make_shared<Lookup>();
  lookup->resolver.async_resolve(url.host, std::to_string(url.port), tcp::resolver::numeric_service,
                                 [lookup](ErrorCode error, const tcp::resolver::results_type& results) {
                                   lookup->outcome = error;
                                   for (const auto& result : results)
                                     lookup->addresses.push_back(result.endpoint());
                                   lookup->done.notify();
                                 });
  while (!lookup->outcome && os::monotonic_now() < deadline) co_await lookup->done.wait(deadline);
  if (lookup->addresses.empty()) {
    throw NetworkError(NetworkError::Kind::kNotSent,
                       fmt::format("cannot resolve {}: {}", url.host,
                                   lookup->outcome.value_or(asio::error::timed_out).message()));
  }
  co_return lookup->addresses;
}

Task<std::unique_ptr<Stream>> connect_to(tcp::endpoint address, const Url& url, Instant deadline) {
  auto stream = tcp_stream(tcp::socket(os::event_loop()));
  tcp::socket& socket = *stream->socket();
  const Deadline limit(*stream, deadline);
  ErrorCode error;
  co_await socket.async_connect(address, asio::redirect_error(asio::use_awaitable, error));
  if (!error && !socket.is_open()) error = asio::error::timed_out;
  limit.check(error, "cannot connect to " + url.authority(), false);

  const auto set_option = [&](int level, int option, int value) {
    ::setsockopt(socket.native_handle(), level, option, &value, sizeof value);
  };
  set_option(IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(SOL_SOCKET, SO_KEEPALIVE, 1);
  os::set_keep_alive_delay(socket.native_handle(), kKeepAliveSeconds);
  set_option(IPPROTO_TCP, TCP_KEEPINTVL, kKeepAliveSeconds / 2);
  set_option(IPPROTO_TCP, TCP_KEEPCNT, 2);
  co_return stream;
}

Task<std::unique_ptr<Stream>> connect_to(const Url& url, Instant deadline) {
  const Addresses addresses = co_await resolve(url, deadline);
  for (size_t tried = 0;; ++tried) {
    // Divide the remaining time among the addresses, so that an unresponsive one leaves time for the next.
    const auto left = static_cast<int>(addresses.size() - tried);
    const Instant now = os::monotonic_now();
    try {
      co_return co_await connect_to(addresses[tried], url, now + ((deadline - now) / left));
    } catch (const NetworkError&) {
      if (left == 1) throw;
    }
  }
}

}  // namespace

Dialer::Dialer(Endpoint endpoint) : endpoint_(std::move(endpoint)) {
  if (endpoint_.url.scheme == "https") tls_.emplace(endpoint_.tls);
}

Task<std::unique_ptr<Stream>> Dialer::dial(Instant deadline) const {
  const Instant dial_deadline = std::min(deadline, os::monotonic_now() + kDialTimeout);
  const Url& first_hop = endpoint_.proxy ? *endpoint_.proxy : endpoint_.url;
  std::unique_ptr<Stream> stream = co_await connect_to(first_hop, dial_deadline);
  if (endpoint_.proxy) {
    if (first_hop.scheme == "https") {
      // As in kubectl, the proxy's certificate is verified against the cluster's CA bundle.
      const TlsClient proxy_tls(
          {.authorities = endpoint_.tls.authorities, .insecure = endpoint_.tls.insecure});
      stream = co_await proxy_tls.handshake(std::move(stream), first_hop.host, deadline);
    }
    co_await open_tunnel(*stream, first_hop, endpoint_.url, dial_deadline);
  }
  if (tls_) stream = co_await tls_->handshake(std::move(stream), endpoint_.url.host, deadline);
  co_return stream;
}

}  // namespace helio::net
