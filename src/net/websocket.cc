#include "net/websocket.h"

#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "net/internal/stream.h"

namespace helio::net {

// Beast finds these two functions by argument-dependent lookup.
void beast_close_socket(Stream& stream) {  // NOLINT(misc-use-internal-linkage)
  ErrorCode error;
  error = stream.socket()->close(error);
}

template <class Handler>
// NOLINTNEXTLINE(misc-use-internal-linkage)
void async_teardown(boost::beast::role_type /*role*/, Stream& stream, Handler&& handler) {
  beast_close_socket(stream);
  asio::post(os::event_loop(), boost::beast::bind_front_handler(std::forward<Handler>(handler), ErrorCode()));
}

namespace {

namespace websocket = boost::beast::websocket;

constexpr Duration kPingPeriod = 15s;
constexpr int kMostUnansweredPings = 2;

}  // namespace

struct WebSocket::Session {
  Session(Stream& inner, std::string name, Pongs expected)
      : stream(&inner), peer(std::move(name)), pongs(expected) {
    socket.binary(true);
    // Kubernetes treats each frame as a whole message, so messages must not be fragmented.
    socket.auto_fragment(false);
    socket.write_buffer_bytes(size_t{64} << 10U);
    socket.control_callback(
        [this](websocket::frame_type /*type*/, boost::beast::string_view /*payload*/) { unanswered = 0; });
  }

  void check(const ErrorCode& error) const {
    if (error == asio::error::operation_aborted && stream->socket()->is_open())
      throw boost::system::system_error(error);
    if (error)
      throw NetworkError(NetworkError::Kind::kBroken,
                         fmt::format("lost the connection to {}: {}", peer, error.message()));
  }

  Task<> read(std::optional<std::string>& message) {
    auto buffer = asio::dynamic_buffer(message.emplace());
    ErrorCode error;
    co_await socket.async_read(buffer, asio::redirect_error(asio::use_awaitable, error));
    unanswered = 0;
    if (error == websocket::error::closed) {
      message.reset();
    } else {
      check(error);
    }
  }

  Task<> keep_alive() {
    const websocket::ping_data empty;
    while (true) {
      co_await os::sleep_for(kPingPeriod);
      if (pongs == Pongs::kExpected && ++unanswered > kMostUnansweredPings) check(asio::error::timed_out);
      ErrorCode error;
      co_await socket.async_ping(empty, asio::redirect_error(asio::use_awaitable, error));
      check(error);
    }
  }

  std::unique_ptr<Stream> owned;  ///< Null on the server's side.
  Stream* stream;
  std::string peer;
  Pongs pongs;
  websocket::stream<Stream&, /*deflateSupported=*/false> socket{*stream};
  Response head;
  int unanswered = 0;
};

WebSocket::WebSocket() = default;
WebSocket::WebSocket(WebSocket&& other) noexcept = default;
WebSocket& WebSocket::operator=(WebSocket&& other) noexcept = default;
WebSocket::~WebSocket() = default;

Task<WebSocket> WebSocket::open(std::unique_ptr<Stream> stream, Url url, Request request, Pongs pongs) {
  WebSocket opened;
  opened.session_ = std::make_unique<Session>(*stream, url.authority(), pongs);
  Session& session = *opened.session_;
  session.owned = std::move(stream);
  session.socket.set_option(
      websocket::stream_base::decorator([headers = request.headers](websocket::request_type& upgrade) {
        upgrade.set("User-Agent", "helio/" HELIO_VERSION);
        for (const auto& [name, value] : headers) upgrade.insert(name, value);
      }));
  const Deadline deadline(*session.stream, os::monotonic_now() + request.timeout);
  const std::string target = url.path + request.target;
  websocket::response_type reply;
  ErrorCode error;
  co_await session.socket.async_handshake(reply, session.peer, target,
                                          asio::redirect_error(asio::use_awaitable, error));
  if (error != websocket::error::upgrade_declined)
    deadline.check(error, "no reply from " + session.peer, true);
  session.head = {.status = static_cast<int>(reply.result_int()), .body = std::move(reply.body())};
  for (const auto& field : reply) session.head.headers.emplace_back(field.name_string(), field.value());
  co_return opened;
}

Task<WebSocket> WebSocket::accept(Stream& stream, Request handshake) {
  constexpr size_t kMaxMessageBytes = 1024;
  WebSocket accepted;
  accepted.session_ = std::make_unique<Session>(stream, "the client", Pongs::kExpected);
  Session& session = *accepted.session_;
  session.socket.text(true);
  session.socket.read_message_max(kMaxMessageBytes);
  websocket::request_type request(boost::beast::http::verb::get, handshake.target, /*version=*/11);
  for (const auto& [name, value] : handshake.headers) request.insert(name, value);
  ErrorCode error;
  co_await session.socket.async_accept(request, asio::redirect_error(asio::use_awaitable, error));
  session.check(error);
  co_return accepted;
}

Stream& WebSocket::stream() { return *session_->stream; }

const Response& WebSocket::head() const { return session_->head; }

Task<std::optional<std::string>> WebSocket::read() {
  std::optional<std::string> message;
  co_await os::race(session_->read(message), session_->keep_alive());
  co_return message;
}

void WebSocket::use_text() { session_->socket.text(true); }

int WebSocket::close_code() const { return session_->socket.reason().code; }

Task<> WebSocket::write(std::string message) {
  ErrorCode error;
  co_await session_->socket.async_write(asio::buffer(message),
                                        asio::redirect_error(asio::use_awaitable, error));
  session_->check(error);
}

}  // namespace helio::net
