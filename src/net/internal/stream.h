#pragma once

#include <memory>
#include <utility>

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/buffer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/http.h"
#include "os/event_loop.h"

/// Internal to net/.
namespace helio::net {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;

/// A TCP connection with any number of TLS layers. Using one type for all means that Beast is compiled once.
class Stream {
 public:
  using executor_type = asio::io_context::executor_type;
  using lowest_layer_type = Stream;
  using Completion = void(ErrorCode, size_t);
  using Handler = asio::any_completion_handler<Completion>;

  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  virtual const std::shared_ptr<asio::ip::tcp::socket>& socket() = 0;

  // The members that Asio and Beast require of a stream.
  static executor_type get_executor() { return os::event_loop().get_executor(); }
  Stream& lowest_layer() { return *this; }

  template <class Buffers, class Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    return asio::async_initiate<Token, Completion>(
        [this](auto handler, asio::mutable_buffer buffer) { read(buffer, Handler(std::move(handler))); },
        token, first_of<asio::mutable_buffer>(buffers));
  }

  template <class Buffers, class Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    return asio::async_initiate<Token, Completion>(
        [this](auto handler, asio::const_buffer buffer) { write(buffer, Handler(std::move(handler))); },
        token, first_of<asio::const_buffer>(buffers));
  }

 private:
  virtual void read(asio::mutable_buffer buffer, Handler handler) = 0;
  virtual void write(asio::const_buffer buffer, Handler handler) = 0;

  template <class Buffer, class Buffers>
  static Buffer first_of(const Buffers& buffers) {
    for (auto it = asio::buffer_sequence_begin(buffers); it != asio::buffer_sequence_end(buffers); ++it) {
      if (const Buffer buffer(*it); buffer.size() > 0) return buffer;
    }
    return {};
  }
};

std::unique_ptr<Stream> tcp_stream(asio::ip::tcp::socket socket);

Task<ErrorCode> write_all(Stream& stream, std::string_view bytes);

/// Copies until `from` ends or either fails.
Task<> copy_bytes(Stream& from, Stream& to);

/// In HTTP's chunked encoding, where an empty piece is the last.
std::string as_chunk(std::string_view piece);

/// Closes a stream's socket at a given time, unless destroyed first. HTTP/1.1 has no other way to notice a
/// peer that has gone silent.
class Deadline {
 public:
  Deadline(Stream& stream, Instant at);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;

  /// If `error` is set, throws a NetworkError that mentions `doing`. A cancellation is rethrown as it is.
  void check(const ErrorCode& error, std::string_view doing, bool request_may_be_sent) const;

 private:
  asio::steady_timer timer_;
  std::shared_ptr<bool> expired_ = std::make_shared<bool>(false);
};

}  // namespace helio::net
