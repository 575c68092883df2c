#include "net/grpc.h"

#include <nghttp2/nghttp2.h>

#include <algorithm>
#include <array>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "base/text.h"
#include "net/internal/connection_pool.h"

namespace helio::net {
namespace {

/// gRPC's message prefix: a one-byte compression flag and a four-byte length.
constexpr size_t kPrefixBytes = 5;
constexpr size_t kMaxReplyBytes = size_t{16} << 20U;

std::string with_prefix(const std::string& message) {
  std::string framed(1, '\0');
  for (const unsigned shift : {24U, 16U, 8U, 0U}) framed += static_cast<char>(message.size() >> shift);
  return framed + message;
}

std::string_view as_text(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}
uint8_t* as_bytes(std::string& text) { return reinterpret_cast<uint8_t*>(text.data()); }

/// The HTTP/2 state of one request. Does no I/O: it only consumes and produces bytes.
class Exchange {
 public:
  Exchange(const Url& server, bool uses_tls, Request request)
      : unsent_(with_prefix(request.body)), consume_(std::move(request.consume_reply)) {
    nghttp2_session_callbacks* callbacks = nullptr;
    check(nghttp2_session_callbacks_new(&callbacks));
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_close);
    nghttp2_session* session = nullptr;
    const int made = nghttp2_session_client_new(&session, callbacks, this);
    nghttp2_session_callbacks_del(callbacks);
    check(made);
    session_.reset(session);

    Headers headers = {{":method", "POST"},
                       {":scheme", uses_tls ? "https" : "http"},
                       {":authority", server.authority()},
                       {":path", request.target},
                       {"content-type", "application/grpc"},
                       {"te", "trailers"}};
    std::ranges::move(request.headers, std::back_inserter(headers));
    std::vector<nghttp2_nv> pairs;
    for (auto& [name, value] : headers)
      pairs.push_back({as_bytes(name), as_bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE});
    const nghttp2_data_provider body{.source = {}, .read_callback = read_body};
    check(nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, nullptr, 0));
    check(nghttp2_submit_request(session, nullptr, pairs.data(), pairs.size(), &body, nullptr));
  }

  [[nodiscard]] bool has_ended() const { return ended_; }

  std::string take_output() {
    std::string output;
    const uint8_t* bytes = nullptr;
    while (const ssize_t size = nghttp2_session_mem_send(session_.get(), &bytes)) {
      check(size);
      output += as_text(bytes, static_cast<size_t>(size));
    }
    return output;
  }

  void receive(const uint8_t* bytes, size_t size) {
    check(nghttp2_session_mem_recv(session_.get(), bytes, size));
    if (consume_ && reply_.size() > kPrefixBytes) {
      consume_(std::string_view(reply_).substr(kPrefixBytes));
      reply_.resize(kPrefixBytes);
    }
    if (reply_.size() > kMaxReplyBytes) throw Error("the gRPC reply is too large");
  }

  [[nodiscard]] std::string message() const {
    if (status_ != "0") throw Error("gRPC status {}: {}", status_.empty() ? "missing" : status_, complaint_);
    const std::string message = reply_.substr(std::min(kPrefixBytes, reply_.size()));
    if (!consume_ && reply_ != with_prefix(message)) throw Error("the gRPC reply is not one whole message");
    return message;
  }

 private:
  static void check(ssize_t result) {
    if (result < 0) throw Error("HTTP/2: {}", nghttp2_strerror(static_cast<int>(result)));
  }

  static Exchange& self(void* pointer) { return *static_cast<Exchange*>(pointer); }

  static ssize_t read_body(nghttp2_session* /*session*/, int32_t /*stream*/, uint8_t* buffer, size_t room,
                           uint32_t* flags, nghttp2_data_source* /*source*/, void* exchange) {
    std::string& unsent = self(exchange).unsent_;
    const size_t size = std::min(room, unsent.size());
    std::copy_n(as_bytes(unsent), size, buffer);
    unsent.erase(0, size);
    if (unsent.empty()) *flags |= NGHTTP2_DATA_FLAG_EOF;
    return static_cast<ssize_t>(size);
  }

  static int on_header(nghttp2_session* /*session*/, const nghttp2_frame* /*frame*/, const uint8_t* name,
                       size_t name_size, const uint8_t* value, size_t value_size, uint8_t /*flags*/,
                       void* exchange) {
    constexpr size_t kMaxComplaintBytes = 300;
    if (as_text(name, name_size) == "grpc-status") self(exchange).status_ = as_text(value, value_size);
    if (as_text(name, name_size) == "grpc-message")
      self(exchange).complaint_ = abbreviate(as_text(value, value_size), kMaxComplaintBytes);
    return 0;
  }

  static int on_data(nghttp2_session* /*session*/, uint8_t /*flags*/, int32_t /*stream*/,
                     const uint8_t* bytes, size_t size, void* exchange) {
    self(exchange).reply_ += as_text(bytes, size);
    return 0;
  }

  static int on_close(nghttp2_session* /*session*/, int32_t /*stream*/, uint32_t /*code*/, void* exchange) {
    self(exchange).ended_ = true;
    return 0;
  }

  std::string unsent_;
  std::function<void(std::string_view)> consume_;
  std::string reply_;
  std::string status_;
  std::string complaint_;
  bool ended_ = false;
  std::unique_ptr<nghttp2_session, void (*)(nghttp2_session*)> session_{nullptr, nghttp2_session_del};
};

}  // namespace

Task<std::string> call_grpc(Url server, Request request, OpenPipe open_pipe, std::optional<TlsOptions> tls) {
  const Instant end = os::monotonic_now() + request.timeout;
  const std::string doing = "calling " + server.authority();
  Exchange exchange(server, tls.has_value(), std::move(request));
  ConnectionPool connections({.url = server}, std::move(open_pipe));
  std::unique_ptr<Stream> stream = co_await connections.take(end);
  if (tls) {
    tls->offers_http2 = true;
    const TlsClient client(*tls);
    stream = co_await client.handshake(std::move(stream), server.host, end);
  }
  const Deadline deadline(*stream, end);
  std::array<uint8_t, size_t{16} << 10U> buffer{};
  while (!exchange.has_ended()) {
    const std::string output = exchange.take_output();
    ErrorCode error;
    if (!output.empty()) error = co_await write_all(*stream, output);
    deadline.check(error, doing, true);
    const size_t size = co_await stream->async_read_some(asio::buffer(buffer),
                                                         asio::redirect_error(asio::use_awaitable, error));
    deadline.check(error, doing, true);
    exchange.receive(buffer.data(), size);
  }
  co_return exchange.message();
}

}  // namespace helio::net
