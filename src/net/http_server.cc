#include "net/http_server.h"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/text.h"
#include "net/listening.h"
#include "net/stream.h"
#include "net/tls.h"

namespace helio::net {
namespace {

namespace http = boost::beast::http;
using asio::ip::tcp;

constexpr Duration kExchangeTimeout = 60s;
constexpr size_t kMaxConnections = 1024;
/// An admission review holds two versions of an object.
constexpr uint64_t kMaxBodyBytes = uint64_t{8} << 20U;

std::string serialize(const Response& response, bool with_body) {
  const auto reason = http::obsolete_reason(http::int_to_status(static_cast<unsigned>(response.status)));
  std::string text = fmt::format("HTTP/1.1 {} {}\r\nContent-Length: {}\r\n", response.status,
                                 std::string(reason), response.body.size());
  for (const auto& [name, value] : response.headers) text += fmt::format("{}: {}\r\n", name, value);
  return text + "\r\n" + (with_body ? response.body : "");
}

}  // namespace

class HttpServer::Listener {
 public:
  Listener(std::string_view address, Handler handler)
      : acceptor_(listen(address)), handler_(std::move(handler)) {}

  [[nodiscard]] uint16_t port() const { return acceptor_.local_endpoint().port(); }

  void use_certificate(const Certificate& certificate) { tls_ = TlsServer(certificate); }

  Task<> run() {
    os::TaskGroup connections;
    co_await connections.run(accept(connections));
  }

 private:
  Task<> accept(os::TaskGroup& connections) {
    while (true) {
      std::unique_ptr<Stream> stream = co_await next_connection(acceptor_);
      if (open_connections_ == kMaxConnections) continue;
      ++open_connections_;
      connections.spawn(serve(std::move(stream)));
    }
  }

  Task<> serve(std::unique_ptr<Stream> stream) {
    // A copy, since the certificate may be changed meanwhile.
    if (const std::optional<TlsServer> tls = tls_) stream = co_await tls->handshake(std::move(stream));
    boost::beast::flat_buffer buffer;
    for (bool open = stream != nullptr; open;) open = co_await answer_one(*stream, buffer);
    --open_connections_;
  }

  /// Returns whether the connection stays open.
  Task<bool> answer_one(Stream& stream, boost::beast::flat_buffer& buffer) {
    const Deadline deadline(stream, os::monotonic_now() + kExchangeTimeout);
    http::request_parser<http::string_body> parser;
    parser.body_limit(kMaxBodyBytes);
    ErrorCode error;
    co_await http::async_read(stream, buffer, parser, asio::redirect_error(asio::use_awaitable, error));
    if (error) co_return false;

    auto& message = parser.get();
    Request request{
        .method = message.method_string(), .target = message.target(), .body = std::move(message.body())};
    for (const auto& field : message) request.headers.emplace_back(field.name_string(), field.value());
    std::string reply;
    try {
      const Response response = co_await handler_(std::move(request));
      reply = serialize(response, message.method() != http::verb::head);
    } catch (const Error&) {
      co_return false;
    }
    error = co_await write_all(stream, reply);
    co_return !error && message.keep_alive();
  }

  tcp::acceptor acceptor_;
  Handler handler_;
  std::optional<TlsServer> tls_;
  size_t open_connections_ = 0;
};

HttpServer::HttpServer(std::string_view address, Handler handler)
    : listener_(std::make_unique<Listener>(address, std::move(handler))) {}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return listener_->port(); }

void HttpServer::use_certificate(const Certificate& certificate) { listener_->use_certificate(certificate); }

Task<> HttpServer::run() { return listener_->run(); }

}  // namespace helio::net
