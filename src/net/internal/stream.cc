#include "net/internal/stream.h"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/chunk_encode.hpp>

namespace helio::net {
namespace {

using Socket = asio::ip::tcp::socket;

class TcpStream final : public Stream {
 public:
  explicit TcpStream(Socket socket) : socket_(std::make_shared<Socket>(std::move(socket))) {}

  const std::shared_ptr<Socket>& socket() override { return socket_; }

 private:
  void read(asio::mutable_buffer buffer, Handler handler) override {
    socket_->async_read_some(buffer, std::move(handler));
  }
  void write(asio::const_buffer buffer, Handler handler) override {
    socket_->async_write_some(buffer, std::move(handler));
  }

  std::shared_ptr<Socket> socket_;
};

}  // namespace

std::unique_ptr<Stream> tcp_stream(Socket socket) { return std::make_unique<TcpStream>(std::move(socket)); }

Task<ErrorCode> write_all(Stream& stream, std::string_view bytes) {
  ErrorCode error;
  co_await asio::async_write(stream, asio::buffer(bytes), asio::redirect_error(asio::use_awaitable, error));
  co_return error;
}

Task<> copy_bytes(Stream& from, Stream& to) {
  std::string piece(size_t{16} << 10U, '\0');
  for (ErrorCode error; !error;) {
    const size_t size =
        co_await from.async_read_some(asio::buffer(piece), asio::redirect_error(asio::use_awaitable, error));
    if (size > 0) error = co_await write_all(to, std::string_view(piece).substr(0, size));
  }
}

std::string as_chunk(std::string_view piece) {
  return boost::beast::buffers_to_string(boost::beast::http::make_chunk(asio::buffer(piece)));
}

Deadline::Deadline(Stream& stream, Instant at) : timer_(os::event_loop(), at) {
  // Use weak pointers: the handler may already be queued when this Deadline is destroyed, and must not close
  // a socket that serves another request by then.
  timer_.async_wait(
      [expired = std::weak_ptr(expired_), socket = std::weak_ptr(stream.socket())](ErrorCode error) {
        if (error || expired.expired() || socket.expired()) return;
        *expired.lock() = true;
        error = socket.lock()->close(error);
      });
}

void Deadline::check(const ErrorCode& error, std::string_view doing, bool request_may_be_sent) const {
  using Kind = NetworkError::Kind;
  if (!error) return;
  if (error == asio::error::operation_aborted && !*expired_) throw boost::system::system_error(error);
  const Kind if_sent = *expired_ ? Kind::kTimedOut : Kind::kBroken;
  throw NetworkError(request_may_be_sent ? if_sent : Kind::kNotSent,
                     fmt::format("{}: {}", doing, *expired_ ? "timed out" : error.message()));
}

}  // namespace helio::net
