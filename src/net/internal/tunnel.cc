#include <boost/asio/read.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "base/encoding.h"
#include "base/text.h"
#include "net/internal/dialer.h"

namespace helio::net {
namespace {

using namespace std::string_literals;

class ProxyHandshake {
 public:
  ProxyHandshake(Stream& stream, const Url& proxy, const Url& server, Instant deadline)
      : stream_(stream), proxy_(proxy), server_(server), deadline_(stream, deadline) {}

  Task<> http_connect() {
    constexpr size_t kMaxReplyBytes = 16384;
    std::string request = fmt::format("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n", server_.authority());
    if (!proxy_.user.empty()) {
      request +=
          fmt::format("Proxy-Authorization: Basic {}\r\n", to_base64(proxy_.user + ":" + proxy_.password));
    }
    // Byte by byte, since what follows the reply belongs to the server.
    std::string reply = co_await exchange(request + "\r\n", 1);
    while (!reply.ends_with("\r\n\r\n") && reply.size() < kMaxReplyBytes) reply += co_await exchange("", 1);
    const std::string status_line = reply.substr(0, reply.find('\r'));
    const Strings words = split(status_line, ' ');
    if (words.size() < 2 || !words[1].starts_with('2')) refuse(status_line);
  }

  /// RFC 1928, with the passwords of RFC 1929.
  Task<> socks5() {
    const char method = proxy_.user.empty() ? '\x00' : '\x02';
    std::string reply = co_await exchange("\x05\x01"s + method, 2);
    if (reply[1] != method) refuse("it wants another way to authenticate");
    if (!proxy_.user.empty()) {
      reply = co_await exchange("\x01" + sized(proxy_.user) + sized(proxy_.password), 2);
      if (reply[1] != 0) refuse("wrong user name or password");
    }
    const std::string port = {static_cast<char>(server_.port >> 8U), static_cast<char>(server_.port & 0xFFU)};
    reply = co_await exchange("\x05\x01\x00\x03"s + sized(server_.host) + port, 5);
    if (reply[1] != 0) refuse(fmt::format("SOCKS error {}", static_cast<int>(reply[1])));
    // Skip the rest of the reply: the bound address, of which one byte is already read, and the port.
    size_t address_bytes = 1 + static_cast<size_t>(static_cast<unsigned char>(reply[4]));
    if (reply[3] == '\x01') address_bytes = sizeof(in_addr);
    if (reply[3] == '\x04') address_bytes = sizeof(in6_addr);
    co_await exchange("", address_bytes + 1);
  }

 private:
  static std::string sized(const std::string& text) { return static_cast<char>(text.size()) + text; }

  [[noreturn]] void refuse(std::string_view why) const {
    throw NetworkError(NetworkError::Kind::kNotSent,
                       fmt::format("the proxy {} refused to connect to {}: {}", proxy_.authority(),
                                   server_.authority(), why));
  }

  Task<std::string> exchange(std::string request, size_t reply_size) {
    ErrorCode error;
    if (!request.empty()) error = co_await write_all(stream_, request);
    std::string reply(reply_size, '\0');
    if (!error)
      co_await asio::async_read(stream_, asio::buffer(reply),
                                asio::redirect_error(asio::use_awaitable, error));
    deadline_.check(error, "talking to the proxy " + proxy_.authority(), false);
    co_return reply;
  }

  Stream& stream_;
  const Url& proxy_;
  const Url& server_;
  Deadline deadline_;
};

}  // namespace

Task<> open_tunnel(Stream& stream, const Url& proxy, const Url& server, Instant deadline) {
  ProxyHandshake tunneller(stream, proxy, server, deadline);
  Task<> opening = proxy.scheme == "socks5" ? tunneller.socks5() : tunneller.http_connect();
  co_await std::move(opening);
}

}  // namespace helio::net
