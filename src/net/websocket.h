#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "net/http.h"
#include "os/task.h"

namespace helio::net {

class Stream;

/// One end of a WebSocket. One task may read while another writes. Failures throw NetworkError.
class WebSocket {
 public:
  /// Whether the server answers pings, so that its silence means that the connection is lost.
  enum class Pongs : uint8_t { kExpected, kNotExpected };

  WebSocket();
  WebSocket(WebSocket&& other) noexcept;
  WebSocket& operator=(WebSocket&& other) noexcept;
  ~WebSocket();

  /// Internal to net/. Other code uses `HttpClient::upgrade`.
  static Task<WebSocket> open(std::unique_ptr<Stream> stream, Url url, Request request, Pongs pongs);
  /// Internal to net/. Other code uses `ServerRequest::accept_websocket`. It sends text, and reads little.
  static Task<WebSocket> accept(Stream& stream, Request handshake);
  Stream& stream();

  /// The reply to the handshake: status 101, or the server's error.
  [[nodiscard]] const Response& head() const;
  /// Returns the next message, or nullopt once the server has closed. Sends pings while it waits, because
  /// load balancers close idle connections.
  Task<std::optional<std::string>> read();
  Task<> write(std::string message);
  /// Makes later messages text. A client's are binary by default.
  void use_text();
  /// The code with which the peer has closed, or 0.
  [[nodiscard]] int close_code() const;

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

/// A byte stream that some protocol carries inside a WebSocket.
class Pipe {
 public:
  virtual ~Pipe() = default;

  virtual WebSocket& carrier() = 0;
  /// Returns "" at the end of the stream.
  virtual Task<std::string> read() = 0;
  virtual Task<> write(std::string_view bytes) = 0;
};

using OpenPipe = std::function<Task<std::unique_ptr<Pipe>>()>;

/// Internal to net/.
std::unique_ptr<Stream> pipe_stream(std::unique_ptr<Pipe> pipe);

}  // namespace helio::net
