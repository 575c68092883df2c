#include "net/http_server.h"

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

}  // namespace

struct HttpServer::State {
  State(std::string_view address, StreamHandler answer)
      : handler(std::move(answer)), listener(address, TlsServer::Protocol::kHttp1, [this](Stream& stream) {
          return ServerRequest::hold_all(stream, handler, shared);
        }) {}

  StreamHandler handler;
  ServerRequest::Shared shared;
  Listener listener;
};

HttpServer::HttpServer(std::string_view address, Handler handler)
    : HttpServer(address, StreamHandler([whole = std::move(handler)](ServerRequest& incoming) {
                   return answer_whole(incoming, whole);
                 })) {}

HttpServer::HttpServer(std::string_view address, StreamHandler handler)
    : state_(std::make_unique<State>(address, std::move(handler))) {}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return state_->listener.port(); }

void HttpServer::use_certificate(const Certificate& certificate) {
  state_->listener.use_certificate(certificate);
}

void HttpServer::close() {
  state_->shared.is_closing = true;
  state_->listener.close();
}

Task<> HttpServer::run() { return state_->listener.run(); }

}  // namespace helio::net
