#include "net/server_request.h"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>

#include "base/text.h"
#include "net/internal/arriving_body.h"
#include "net/internal/stream.h"

namespace helio::net {
namespace {

namespace http = boost::beast::http;

/// For the next request's head, for a body that is held whole, and for each piece of any other.
constexpr Duration kPatience = 60s;
/// Closing on unread bytes resets the connection, which can destroy a reply that is on its way.
constexpr Duration kLingerTime = 2s;
constexpr uint32_t kMaxHeadBytes = 64U << 10U;
constexpr size_t kMaxHeldBytes = size_t{64} << 20U;
/// Taken however much else is held, so that a few stalled uploads do not shut everyone out.
constexpr size_t kSmallBodyBytes = size_t{64} << 10U;
constexpr size_t kRequestReadBytes = size_t{16} << 10U;

bool is_malformed(const ErrorCode& error) {
  return error.category() == make_error_code(http::error::bad_method).category() &&
         error != http::error::end_of_stream && error != http::error::partial_message;
}

}  // namespace

struct ServerRequest::Wire {
  Wire(Stream& connection, boost::beast::flat_buffer& unread, Shared& all)
      : stream(connection), buffer(unread), shared(all) {
    parser.header_limit(kMaxHeadBytes);
    // With none at all, Beast 1.81 refuses every declared length.
    parser.body_limit(UINT64_MAX);
  }

  Task<> advance(const Deadline& deadline) {
    ErrorCode error;
    co_await http::async_read_some(stream, buffer, parser, asio::redirect_error(asio::use_awaitable, error));
    if (error == http::error::header_limit || error == http::error::buffer_overflow)
      throw Unacceptable(431, fmt::format("the request's head is over {} KiB", kMaxHeadBytes >> 10U));
    if (is_malformed(error)) throw Unacceptable(400, "this is not HTTP/1.1: " + error.message());
    deadline.check(error, "reading a request", true);
  }

  Stream& stream;
  boost::beast::flat_buffer& buffer;
  Shared& shared;
  http::request_parser<ArrivingBody> parser;
};

ServerRequest::ServerRequest(std::unique_ptr<Wire> wire) : wire_(std::move(wire)) {}

ServerRequest::~ServerRequest() { wire_->shared.held_bytes -= held_bytes_; }

Task<> ServerRequest::hold_all(Stream& stream, const std::function<Task<>(ServerRequest&)>& handler,
                               Shared& shared) {
  boost::beast::flat_buffer buffer(size_t{2} * kMaxHeadBytes);
  for (bool open = true; open;) {
    ServerRequest incoming(std::make_unique<Wire>(stream, buffer, shared));
    try {
      open = co_await incoming.hold(handler);
    } catch (const Error&) {
      open = false;
    }
  }
}

Task<bool> ServerRequest::hold(const std::function<Task<>(ServerRequest&)>& handler) {
  std::optional<Response> refusal;
  try {
    co_await read_head();
    co_await handler(*this);
  } catch (const Unacceptable& error) {
    if (status_ != 0) throw;
    refusal = Response{error.status(), {{"Content-Type", "text/plain"}}, error.what() + std::string("\n")};
  }
  if (refusal) co_await reply(*refusal);
  if (!wire_->parser.is_done()) co_await linger();
  co_return status_ != 0 && !is_last_;
}

Task<> ServerRequest::read_head() {
  const Deadline deadline(wire_->stream, os::monotonic_now() + kPatience);
  while (!wire_->parser.is_header_done()) co_await wire_->advance(deadline);
  const auto& message = wire_->parser.get();
  request_ = {.method = message.method_string(), .target = message.target()};
  for (const auto& field : message) request_.headers.emplace_back(field.name_string(), field.value());
  // What follows could not be told from the next request.
  if (message.count(http::field::transfer_encoding) > 0 && !wire_->parser.chunked()) {
    is_last_ = true;
    throw Unacceptable(400, "of transfer encodings, only chunked is understood");
  }
  owes_continue_ = to_lower(header_value(request_.headers, "Expect")) == "100-continue";
}

Task<bool> ServerRequest::read_some(std::string& body, Instant limit) {
  if (std::exchange(owes_continue_, false)) co_await write("HTTP/1.1 100 Continue\r\n\r\n");
  const Deadline deadline(wire_->stream, limit);
  if (!wire_->parser.is_done()) wire_->buffer.reserve(kRequestReadBytes);
  auto& arrived = wire_->parser.get().body();
  while (arrived.size() == 0 && !wire_->parser.is_done()) co_await wire_->advance(deadline);
  co_return move_bytes(arrived, body);
}

Task<std::string> ServerRequest::read_body(size_t max_bytes) {
  const Instant limit = os::monotonic_now() + kPatience;
  const uint64_t declared = wire_->parser.content_length().value_or(0);
  std::string body;
  for (bool more = true; more;) {
    if (std::max<uint64_t>(declared, body.size()) > max_bytes)
      throw Unacceptable(413, fmt::format("the request's body is over {} MiB", max_bytes >> 20U));
    more = co_await read_some(body, limit);
    const size_t added = body.size() - std::exchange(held_bytes_, body.size());
    wire_->shared.held_bytes += added;
    if (added > 0 && body.size() > kSmallBodyBytes && wire_->shared.held_bytes > kMaxHeldBytes)
      throw Unacceptable(429, "too many large requests are under way; try again");
  }
  co_return body;
}

std::optional<Upload> ServerRequest::upload() {
  if (wire_->parser.is_done()) return std::nullopt;
  Upload pieces{.size = std::nullopt, .read_some = [this](std::string& body) {
                  return read_some(body, os::monotonic_now() + kPatience);
                }};
  if (const auto declared = wire_->parser.content_length()) pieces.size = *declared;
  return pieces;
}

void ServerRequest::add_header(std::string name, std::string value) {
  added_headers_.emplace_back(std::move(name), std::move(value));
}

bool ServerRequest::stays_open() const {
  return !is_last_ && !wire_->shared.is_closing && wire_->parser.is_done() && wire_->parser.keep_alive() &&
         wire_->parser.get().version() > 10;
}

std::string ServerRequest::head_text(const Response& head, const Headers& framing) {
  status_ = head.status;
  is_last_ = !stays_open();
  http::fields fields;
  if (is_last_ && status_ != 101) fields.set(http::field::connection, "close");
  for (const Headers* headers : {&framing, &head.headers, &std::as_const(added_headers_)}) {
    for (const auto& [name, value] : *headers) fields.insert(name, printable(value));
  }
  const http::fields::writer serializer(fields, /*version=*/11, static_cast<unsigned>(status_));
  return boost::beast::buffers_to_string(serializer.get());
}

Task<> ServerRequest::write(std::string_view bytes) {
  constexpr size_t kPieceBytes = size_t{256} << 10U;
  for (size_t sent = 0; sent < bytes.size(); sent += kPieceBytes) {
    const Deadline deadline(wire_->stream, os::monotonic_now() + kPatience);
    deadline.check(co_await write_all(wire_->stream, bytes.substr(sent, kPieceBytes)), "replying", true);
  }
}

Task<> ServerRequest::reply(const Response& response) {
  const Headers length = {{"Content-Length", std::to_string(response.body.size())}};
  std::string head = head_text(response, response.status == 204 ? Headers() : length);
  std::string_view body = response.body;
  if (request_.method == "HEAD") body = {};
  if (body.size() <= kRequestReadBytes) head += std::exchange(body, {});
  co_await write(head);
  co_await write(body);
}

Task<> ServerRequest::relay(const Response& head, ResponseStream& source) {
  if (head.status == 101) {
    is_last_ = true;
    std::string text = head_text(head, {});
    Stream& other = source.switched_stream(text);
    co_await write(text);
    std::string early;
    move_bytes(wire_->buffer, early);
    co_await write_all(other, early);
    co_await os::race(copy_bytes(wire_->stream, other), copy_bytes(other, wire_->stream));
    co_return;
  }
  const Upload body{std::nullopt, std::bind_front(&ResponseStream::read_some, &source)};
  co_await stream(head, body);
}

Task<WebSocket> ServerRequest::accept_websocket() {
  is_last_ = true;
  status_ = 101;
  return WebSocket::accept(wire_->stream, request_);
}

Task<> ServerRequest::stream(const Response& head, const Upload& body) {
  const bool is_delimited = request_.method == "HEAD" || head.status == 204 || head.status == 304 ||
                            !header_value(head.headers, "Content-Length").empty();
  const bool in_chunks = !is_delimited && wire_->parser.get().version() > 10;
  const std::string text = head_text(head, in_chunks ? Headers{{"Transfer-Encoding", "chunked"}} : Headers());
  co_await write(text);
  co_await os::race(copy_body(body, in_chunks), notice_hang_up());
}

Task<> ServerRequest::copy_body(const Upload& source, bool in_chunks) {
  for (bool more = true; more;) {
    std::string piece;
    more = co_await source.read_some(piece);
    // An empty chunk ends the body.
    if (in_chunks && (!more || !piece.empty())) piece = as_chunk(piece);
    co_await write(piece);
  }
}

/// What arrives meanwhile is the start of the next request.
Task<> ServerRequest::notice_hang_up() {
  boost::beast::flat_buffer& buffer = wire_->buffer;
  while (buffer.size() < kMaxHeadBytes) {
    ErrorCode error;
    const auto space = buffer.prepare(1024);
    buffer.commit(
        co_await wire_->stream.async_read_some(space, asio::redirect_error(asio::use_awaitable, error)));
    if (error) throw NetworkError(NetworkError::Kind::kBroken, "the client has gone");
  }
  co_await os::forever();
}

Task<> ServerRequest::linger() {
  const Deadline deadline(wire_->stream, os::monotonic_now() + kLingerTime);
  std::string ignored(kRequestReadBytes, '\0');
  ErrorCode error;
  for (error = wire_->stream.socket()->shutdown(asio::socket_base::shutdown_send, error); !error;) {
    co_await wire_->stream.socket()->async_read_some(asio::buffer(ignored),
                                                     asio::redirect_error(asio::use_awaitable, error));
  }
}

}  // namespace helio::net
