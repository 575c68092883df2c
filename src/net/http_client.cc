#include "net/http_client.h"

#include <fstream>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include "net/connection_pool.h"

namespace helio::net {
namespace {

namespace http = boost::beast::http;

constexpr uint32_t kMaxHeaderBytes = 64U << 10U;
constexpr size_t kReadBytes = size_t{16} << 10U;

/// Text from users must not be able to end a line of a request's head.
void check_lines(const Request& request) {
  const auto breaks_line = [](std::string_view text) {
    return text.find_first_of("\r\n") != std::string::npos;
  };
  if (breaks_line(request.target) || request.target.find(' ') != std::string::npos) {
    throw Error("{:?} is not escaped for a URL", request.target);
  }
  for (const auto& [name, value] : request.headers) {
    if (breaks_line(name) || breaks_line(value)) throw Error("the header {:?} holds a line break", name);
  }
}

std::string request_head(const Url& url, const Request& request) {
  check_lines(request);
  std::string head = fmt::format("{} {}{} HTTP/1.1\r\nHost: {}\r\nUser-Agent: helio/" HELIO_VERSION "\r\n",
                                 request.method, url.path, request.target, url.authority());
  for (const auto& [name, value] : request.headers) head += fmt::format("{}: {}\r\n", name, value);
  if (request.method != "GET")
    head += fmt::format("Content-Length: {}\r\n",
                        request.body_file.empty() ? request.body.size() : file_size(request.body_file));
  return head + "\r\n";
}

Task<ErrorCode> write_file(Stream& stream, std::filesystem::path path) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(4 * kReadBytes, '\0');
  ErrorCode error;
  while (!error && !file.eof()) {
    if (!file.read(piece.data(), std::ssize(piece)) && !file.eof())
      throw Error("cannot read {}", path.string());
    error = co_await write_all(stream, std::string_view(piece).substr(0, static_cast<size_t>(file.gcount())));
  }
  co_return error;
}

}  // namespace

struct ResponseStream::Exchange {
  std::shared_ptr<ConnectionPool> pool;
  std::unique_ptr<Stream> stream;
  std::unique_ptr<Deadline> deadline;
  boost::beast::flat_buffer buffer;
  http::response_parser<http::string_body> parser;
  Response head;
  size_t max_bytes = 0;

  void check(const ErrorCode& error) const {
    if (error) deadline->check(error, "no reply from " + pool->endpoint().url.authority(), true);
  }

  Task<> advance() {
    ErrorCode error;
    co_await http::async_read_some(*stream, buffer, parser, asio::redirect_error(asio::use_awaitable, error));
    check(error);
    if (!parser.is_done()) co_return;
    deadline.reset();
    if (parser.keep_alive() && buffer.size() == 0) pool->give_back(std::move(stream));
  }
};

ResponseStream::ResponseStream() = default;
ResponseStream::ResponseStream(std::unique_ptr<Exchange> exchange) : exchange_(std::move(exchange)) {}
ResponseStream::ResponseStream(ResponseStream&& other) noexcept = default;
ResponseStream& ResponseStream::operator=(ResponseStream&& other) noexcept = default;
ResponseStream::~ResponseStream() = default;

const Response& ResponseStream::head() const { return exchange_->head; }

Task<bool> ResponseStream::read_some(std::string& body) {
  std::string& arrived = exchange_->parser.get().body();
  while (arrived.empty() && !exchange_->parser.is_done()) co_await exchange_->advance();
  const bool any = !arrived.empty();
  body += arrived;
  arrived.clear();
  co_return any;
}

Task<Response> ResponseStream::read_all() {
  Response response = exchange_->head;
  for (bool more = true; more;) {
    more = co_await read_some(response.body);
    if (response.body.size() > exchange_->max_bytes) exchange_->check(http::error::body_limit);
  }
  co_return response;
}

HttpClient::HttpClient(Endpoint endpoint, OpenPipe open_pipe)
    : pool_(std::make_shared<ConnectionPool>(std::move(endpoint), std::move(open_pipe))) {}

const Endpoint& HttpClient::endpoint() const { return pool_->endpoint(); }

void HttpClient::set_tls(const TlsOptions& tls) {
  if (tls == endpoint().tls) return;
  Endpoint changed = endpoint();
  changed.tls = tls;
  std::exchange(pool_, std::make_shared<ConnectionPool>(std::move(changed)))->shut_down();
}

Task<Response> HttpClient::send(Request request) {
  ResponseStream stream = co_await open(std::move(request));
  co_return co_await stream.read_all();
}

Task<ResponseStream> HttpClient::open(Request request) {
  const Instant deadline = os::monotonic_now() + request.timeout;
  request.body.insert(0, request_head(endpoint().url, request));

  auto exchange = std::make_unique<ResponseStream::Exchange>();
  exchange->pool = pool_;
  exchange->stream = co_await exchange->pool->take(deadline);
  exchange->deadline = std::make_unique<Deadline>(*exchange->stream, deadline);
  exchange->check(co_await write_all(*exchange->stream, request.body));
  if (!request.body_file.empty()) exchange->check(co_await write_file(*exchange->stream, request.body_file));

  auto& parser = exchange->parser;
  exchange->buffer.reserve(kReadBytes);
  parser.header_limit(kMaxHeaderBytes);
  exchange->max_bytes = request.max_reply_bytes;
  parser.body_limit(exchange->max_bytes);
  while (!parser.is_header_done()) co_await exchange->advance();
  // A declared length has been checked by now. A stream may go on for ever, as its reader drains it.
  parser.body_limit(boost::none);
  exchange->head.status = static_cast<int>(parser.get().result_int());
  for (const auto& field : parser.get())
    exchange->head.headers.emplace_back(field.name_string(), field.value());
  co_return ResponseStream(std::move(exchange));
}

Task<WebSocket> HttpClient::upgrade(Request request, WebSocket::Pongs pongs) {
  check_lines(request);
  const std::shared_ptr<ConnectionPool> pool = pool_;
  std::unique_ptr<Stream> stream = co_await pool->take(os::monotonic_now() + request.timeout);
  co_return co_await WebSocket::open(std::move(stream), pool->endpoint().url, std::move(request), pongs);
}

}  // namespace helio::net
