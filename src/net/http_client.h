#pragma once

#include <memory>
#include <string>

#include "net/http.h"
#include "net/websocket.h"
#include "os/task.h"

namespace helio::net {

class ConnectionPool;

/// A request's body that is sent as it arrives.
struct Upload {
  std::optional<uint64_t> size;  ///< If known.
  /// Appends the next piece. Returns false, with nothing appended, at the end.
  std::function<Task<bool>(std::string&)> read_some;
};

/// A reply whose body is read as it arrives.
class ResponseStream {
 public:
  struct Exchange;

  explicit ResponseStream(std::unique_ptr<Exchange> exchange);
  ResponseStream(ResponseStream&& other) noexcept;
  ResponseStream& operator=(ResponseStream&& other) noexcept;
  ResponseStream();
  ~ResponseStream();

  /// The status and the headers.
  [[nodiscard]] const Response& head() const;
  /// Appends what arrives next to `body`. Returns false, with nothing appended, at the end.
  Task<bool> read_some(std::string& body);
  Task<Response> read_all();
  /// For the files of this folder: after status 101, the connection. What was read beyond the head is
  /// appended to `early`.
  Stream& switched_stream(std::string& early);

 private:
  std::unique_ptr<Exchange> exchange_;
};

/// HTTP/1.1 to one endpoint, over connections that are kept for reuse. Failures to get a reply are thrown as
/// NetworkError; nothing is retried here.
class HttpClient {
 public:
  /// With `open_pipe`, connections come from that, and the endpoint only names the server.
  explicit HttpClient(Endpoint endpoint, OpenPipe open_pipe = {});

  [[nodiscard]] const Endpoint& endpoint() const;
  /// New certificates close every connection made with the old ones.
  void set_tls(const TlsOptions& tls);

  Task<Response> send(Request request);
  /// An `upload` takes the place of the request's body, and is given up if the server answers before its end.
  Task<ResponseStream> open(Request request, const Upload* upload = nullptr);
  /// The request's timeout covers only the handshake.
  Task<WebSocket> upgrade(Request request, WebSocket::Pongs pongs);

 private:
  std::shared_ptr<ConnectionPool> pool_;
};

}  // namespace helio::net
