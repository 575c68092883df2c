#include "net/http_server.h"

#include "net/conversation.h"
#include "net/listening.h"

namespace helio::net {
namespace {

/// An admission review holds two versions of an object.
constexpr size_t kMaxBodyBytes = size_t{8} << 20U;

Task<> answer_whole(Conversation& conversation, const HttpServer::Handler& handler) {
  Request request = conversation.request();
  request.body = co_await conversation.read_body(kMaxBodyBytes);
  const Response response = co_await handler(std::move(request));
  co_await conversation.reply(response);
}

}  // namespace

struct HttpServer::Listener {
  Listener(std::string_view address, StreamHandler answer)
      : handler(std::move(answer)), entrance(address, TlsServer::Protocol::kHttp1, [this](Stream& stream) {
          return Conversation::hold_all(stream, handler, shared);
        }) {}

  StreamHandler handler;
  Conversation::Shared shared;
  Entrance entrance;
};

HttpServer::HttpServer(std::string_view address, Handler handler)
    : HttpServer(address, StreamHandler([whole = std::move(handler)](Conversation& conversation) {
                   return answer_whole(conversation, whole);
                 })) {}

HttpServer::HttpServer(std::string_view address, StreamHandler handler)
    : listener_(std::make_unique<Listener>(address, std::move(handler))) {}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return listener_->entrance.port(); }

void HttpServer::use_certificate(const Certificate& certificate) {
  listener_->entrance.use_certificate(certificate);
}

void HttpServer::close() {
  listener_->shared.is_closing = true;
  listener_->entrance.close();
}

Task<> HttpServer::run() { return listener_->entrance.run(); }

}  // namespace helio::net
