#include "net/relay.h"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "net/internal/dialer.h"
#include "net/internal/listener.h"

namespace helio::net {
namespace {

constexpr size_t kPieceBytes = size_t{32} << 10U;
/// How long a client that has finished sending waits for the rest of its reply. A Pipe cannot be half closed.
constexpr Duration kTimeForTheReply = 2s;
constexpr Duration kTimeToConnect = 30s;

asio::ip::tcp::acceptor listen_on_loopback(uint16_t preferred_port) try {
  return listen(fmt::format("127.0.0.1:{}", preferred_port));
} catch (const Error&) {
  return listen("127.0.0.1:0");
}

Task<> copy(Stream& from, Pipe& to) {
  std::string piece(kPieceBytes, '\0');
  for (ErrorCode error; !error;) {
    const size_t size =
        co_await from.async_read_some(asio::buffer(piece), asio::redirect_error(asio::use_awaitable, error));
    if (size > 0) co_await to.write(std::string_view(piece).substr(0, size));
  }
  co_await os::sleep_for(kTimeForTheReply);
}

Task<> copy(Pipe& from, Stream& to) {
  for (ErrorCode error; !error;) {
    const std::string piece = co_await from.read();
    if (piece.empty()) break;
    error = co_await write_all(to, piece);
  }
}

Task<> copy_request(Stream& from, Stream& to) {
  co_await copy_bytes(from, to);
  co_await os::sleep_for(kTimeForTheReply);
}

Task<> dial(const Dialer& dialer, std::unique_ptr<Stream> local) {
  try {
    const std::unique_ptr<Stream> remote = co_await dialer.dial(os::monotonic_now() + kTimeToConnect);
    co_await os::race(copy_request(*local, *remote), copy_bytes(*remote, *local));
  } catch (const NetworkError&) {
    co_return;
  }
}

}  // namespace

struct Relay::Listener {
  asio::ip::tcp::acceptor acceptor;
  OpenPipe open;
  std::optional<Dialer> dialer = {};  ///< Set in place of `open`.

  Task<> accept(os::TaskGroup& connections) {
    while (true) {
      std::unique_ptr<Stream> stream = co_await next_connection(acceptor);
      connections.spawn(dialer ? dial(*dialer, std::move(stream)) : join(std::move(stream)));
    }
  }

  [[nodiscard]] Task<> join(std::unique_ptr<Stream> local) const {
    const std::unique_ptr<Pipe> remote = co_await open();
    try {
      if (remote) co_await os::race(copy(*local, *remote), copy(*remote, *local));
    } catch (const NetworkError&) {
      // Just close the connection, which is what the client would see if it had connected directly.
      co_return;
    }
  }
};

Relay::Relay(uint16_t preferred_port, OpenPipe open)
    : listener_(std::make_unique<Listener>(Listener{listen_on_loopback(preferred_port), std::move(open)})) {}

Relay::Relay(uint16_t preferred_port, Endpoint endpoint) : Relay(preferred_port, OpenPipe()) {
  listener_->dialer.emplace(std::move(endpoint));
}

Relay::~Relay() = default;

uint16_t Relay::port() const { return listener_->acceptor.local_endpoint().port(); }

Task<> Relay::run() {
  os::TaskGroup connections;
  co_await connections.run(listener_->accept(connections));
}

}  // namespace helio::net
