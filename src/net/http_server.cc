#include "net/http_server.h"

#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include "net/internal/listener.h"
#include "net/server_request.h"

namespace helio::net {
namespace {

/// Large enough for an admission review, which holds two versions of an object.
constexpr size_t kMaxBodyBytes = size_t{8} << 20U;

Task<> answer_whole(ServerRequest& incoming, const HttpServer::Handler& handler) {
  Request request = incoming.request();
  request.body = co_await incoming.read_body(kMaxBodyBytes);
  const Response response = co_await handler(std::move(request));
  co_await incoming.reply(response);
}

Task<> hand_over(Stream& outer, const HttpServer::Http2Handler& handler) {
  asio::local::stream_protocol::socket ours(os::event_loop());
  asio::local::stream_protocol::socket theirs(os::event_loop());
  ErrorCode error;
  error = asio::local::connect_pair(ours, theirs, error);
  if (error) co_return;
  theirs.native_non_blocking(true);
  handler(theirs.release());
  // Wrap the Unix socket as a TCP socket: reading and writing work the same for both.
  const std::unique_ptr<Stream> inner =
      tcp_stream(asio::ip::tcp::socket(os::event_loop(), asio::ip::tcp::v4(), ours.release()));
  co_await os::race(copy_bytes(outer, *inner), copy_bytes(*inner, outer));
}

}  // namespace

struct HttpServer::State {
  State(std::string_view address, StreamHandler handler)
      : listener(address, TlsServer::Protocol::kHttp1, [this, answer = std::move(handler)](Stream& stream) {
          return ServerRequest::hold_all(stream, answer, shared);
        }) {}
  State(std::string_view address, Http2Handler handler)
      : listener(address, TlsServer::Protocol::kHttp2,
                 [adopt = std::move(handler)](Stream& stream) { return hand_over(stream, adopt); }) {}

  ServerRequest::Shared shared;
  Listener listener;
};

HttpServer::HttpServer(std::string_view address, Handler handler)
    : HttpServer(address, StreamHandler([whole = std::move(handler)](ServerRequest& incoming) {
                   return answer_whole(incoming, whole);
                 })) {}

HttpServer::HttpServer(std::string_view address, StreamHandler handler)
    : state_(std::make_unique<State>(address, std::move(handler))) {}

HttpServer::HttpServer(std::string_view address, Http2Handler handler)
    : state_(std::make_unique<State>(address, std::move(handler))) {}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return state_->listener.port(); }

size_t HttpServer::connections() const { return state_->listener.connections(); }

void HttpServer::use_certificate(const Certificate& certificate) {
  state_->listener.use_certificate(certificate);
}

void HttpServer::close() {
  state_->shared.is_closing = true;
  state_->listener.close();
}

Task<> HttpServer::run() { return state_->listener.run(); }

}  // namespace helio::net
