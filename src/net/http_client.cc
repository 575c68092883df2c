#include "net/http_client.h"

#include <fstream>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>

#include "net/internal/arriving_body.h"
#include "net/internal/connection_pool.h"

namespace helio::net {
namespace {

namespace http = boost::beast::http;

constexpr uint32_t kMaxHeaderBytes = 64U << 10U;
constexpr size_t kReadBytes = size_t{16} << 10U;

/// Rejects line breaks in the target and headers, so that user input cannot inject headers.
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

std::string framing(const Request& request, const Upload* upload) {
  if (upload != nullptr && !upload->size) return "Transfer-Encoding: chunked\r\n";
  if (upload == nullptr && request.method == "GET") return "";
  const uint64_t own_size = request.body_file.empty() ? request.body.size() : file_size(request.body_file);
  return fmt::format("Content-Length: {}\r\n", upload == nullptr ? own_size : upload->size.value_or(0));
}

std::string request_head(const Url& url, const Request& request, const Upload* upload) {
  check_lines(request);
  std::string head = fmt::format("{} {}{} HTTP/1.1\r\nHost: {}\r\n", request.method, url.path, request.target,
                                 url.authority());
  if (header_value(request.headers, "User-Agent").empty()) head += "User-Agent: helio/" HELIO_VERSION "\r\n";
  for (const auto& [name, value] : request.headers) head += fmt::format("{}: {}\r\n", name, value);
  return head + framing(request, upload) + "\r\n";
}

Task<ErrorCode> write_file(Stream& stream, const Request& request) {
  const std::filesystem::path& path = request.body_file;
  uintmax_t sent = 0;
  std::ifstream file(path, std::ios::binary);
  std::string piece(4 * kReadBytes, '\0');
  ErrorCode error;
  while (!error && !file.eof()) {
    if (!file.read(piece.data(), std::ssize(piece)) && !file.eof())
      throw Error("cannot read {}", path.string());
    error = co_await write_all(stream, std::string_view(piece).substr(0, static_cast<size_t>(file.gcount())));
    sent += static_cast<uintmax_t>(file.gcount());
    if (request.on_sent) request.on_sent(sent);
  }
  co_return error;
}

}  // namespace

struct ResponseStream::Exchange {
  std::shared_ptr<ConnectionPool> pool;
  std::unique_ptr<Stream> stream;
  std::unique_ptr<Deadline> deadline;
  boost::beast::flat_buffer buffer;
  std::unique_ptr<http::response_parser<ArrivingBody>> parser;
  Response head;
  size_t max_bytes = 0;
  std::function<void(std::string_view)> consume;
  bool is_sending = false;
  bool asked_to_switch = false;

  void check(const ErrorCode& error) const {
    if (error == http::error::body_limit) {
      throw NetworkError(NetworkError::Kind::kTooLarge,
                         fmt::format("the reply from {} is over {} KiB", pool->endpoint().url.authority(),
                                     max_bytes >> 10U));
    }
    if (error) deadline->check(error, "no reply from " + pool->endpoint().url.authority(), true);
  }

  /// Whether this is an interim reply, such as "103 Early Hints", with the final one still to come.
  [[nodiscard]] bool is_interim() const {
    return parser->get().result_int() < 200 && parser->get().result_int() != 101;
  }

  Task<> advance() {
    ErrorCode error;
    co_await http::async_read_some(*stream, buffer, *parser,
                                   asio::redirect_error(asio::use_awaitable, error));
    check(error);
    if (!parser->is_done() || is_interim()) co_return;
    deadline.reset();
    // Do not reuse a connection on which more bytes may arrive: they would be read as the next reply.
    const bool is_spent =
        is_sending || asked_to_switch || parser->get().result_int() < 200 || buffer.size() > 0;
    if (parser->keep_alive() && !is_spent) pool->give_back(std::move(stream));
  }

  Task<> read_head(bool has_no_body) {
    while (!parser || is_interim()) {
      parser = std::make_unique<http::response_parser<ArrivingBody>>();
      parser->header_limit(kMaxHeaderBytes);
      parser->body_limit(max_bytes);
      parser->skip(has_no_body);
      while (!parser->is_header_done()) co_await advance();
    }
  }

  /// A failed write does not throw: the server's reply, or the failure to read one, gives the cause.
  Task<> send(const Upload& upload) {
    ErrorCode error;
    for (bool more = true; more && !error;) {
      std::string piece;
      more = co_await upload.read_some(piece);
      if (!upload.size) piece = as_chunk(piece);
      if (!piece.empty()) error = co_await write_all(*stream, piece);
    }
    is_sending = error.failed();
  }
};

ResponseStream::ResponseStream() = default;
ResponseStream::ResponseStream(std::unique_ptr<Exchange> exchange) : exchange_(std::move(exchange)) {}
ResponseStream::ResponseStream(ResponseStream&& other) noexcept = default;
ResponseStream& ResponseStream::operator=(ResponseStream&& other) noexcept = default;
ResponseStream::~ResponseStream() = default;

const Response& ResponseStream::head() const { return exchange_->head; }

Task<bool> ResponseStream::read_some(std::string& body) {
  auto& arrived = exchange_->parser->get().body();
  while (arrived.size() == 0 && !exchange_->parser->is_done()) co_await exchange_->advance();
  co_return move_bytes(arrived, body);
}

Task<Response> ResponseStream::read_all() {
  Response response = exchange_->head;
  const bool is_consumed = exchange_->consume && response.ok();
  if (is_consumed) exchange_->consume("");
  size_t consumed = 0;
  for (bool more = true; more;) {
    more = co_await read_some(response.body);
    // A streamed request may have a very high limit, but its error reply is buffered and needs a lower one.
    constexpr size_t kMaxErrorBytes = size_t{1} << 20U;
    if (consumed + response.body.size() >
        (exchange_->consume && !is_consumed ? kMaxErrorBytes : exchange_->max_bytes))
      exchange_->check(http::error::body_limit);
    if (!is_consumed || response.body.empty()) continue;
    consumed += response.body.size();
    exchange_->consume(response.body);
    response.body.clear();
  }
  co_return response;
}

Stream& ResponseStream::switched_stream(std::string& early) {
  move_bytes(exchange_->buffer, early);
  return *exchange_->stream;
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

Task<ResponseStream> HttpClient::open(Request request, const Upload* upload) {
  const Instant deadline = os::monotonic_now() + request.timeout;
  request.body.insert(0, request_head(endpoint().url, request, upload));

  auto exchange = std::make_unique<ResponseStream::Exchange>();
  exchange->pool = pool_;
  exchange->stream = co_await exchange->pool->take(deadline);
  exchange->deadline = std::make_unique<Deadline>(*exchange->stream, deadline);
  exchange->check(co_await write_all(*exchange->stream, request.body));
  if (!request.body_file.empty()) exchange->check(co_await write_file(*exchange->stream, request));

  // A request for a small reply gets a small buffer, since a thousand may be waiting at once.
  exchange->buffer.reserve(std::min(kReadBytes, request.max_reply_bytes / 8));
  exchange->max_bytes = request.max_reply_bytes;
  exchange->consume = request.consume_reply;
  exchange->asked_to_switch = !header_value(request.headers, "Upgrade").empty();
  const bool has_no_body = request.method == "HEAD";
  if (upload == nullptr) {
    co_await exchange->read_head(has_no_body);
  } else {
    exchange->is_sending = true;
    os::TaskGroup both;
    both.spawn(exchange->send(*upload));
    co_await both.run(exchange->read_head(has_no_body));
  }
  // Any Content-Length has been checked by now. Lift the limit: a streamed body may be endless.
  auto& parser = *exchange->parser;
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
