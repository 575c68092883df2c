#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "net/http.h"
#include "os/task.h"

namespace helio::net {

class Stream;

/// A client's end. One task may read while another writes. Failures are thrown as NetworkError.
class WebSocket {
 public:
  /// Whether the server answers pings, so that its silence means that the connection is lost.
  enum class Pongs : uint8_t { kExpected, kNotExpected };

  WebSocket();
  WebSocket(WebSocket&& other) noexcept;
  WebSocket& operator=(WebSocket&& other) noexcept;
  ~WebSocket();

  /// For the files of this folder; others use `HttpClient::upgrade`.
  static Task<WebSocket> open(std::unique_ptr<Stream> stream, Url url, Request request, Pongs pongs);
  Stream& stream();

  /// Status 101, or the server's refusal.
  [[nodiscard]] const Response& head() const;
  /// The next message, or nothing once the server has closed. It pings meanwhile, as load balancers cut idle
  /// streams.
  Task<std::optional<std::string>> read();
  Task<> write(std::string message);

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

/// A byte stream that some protocol carries inside a WebSocket.
class Pipe {
 public:
  virtual ~Pipe() = default;

  virtual WebSocket& carrier() = 0;
  /// Empty at the end.
  virtual Task<std::string> read() = 0;
  virtual Task<> write(std::string_view bytes) = 0;
};

using OpenPipe = std::function<Task<std::unique_ptr<Pipe>>()>;

/// For the files of this folder.
std::unique_ptr<Stream> pipe_stream(std::unique_ptr<Pipe> pipe);

}  // namespace helio::net
