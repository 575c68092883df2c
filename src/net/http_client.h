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
  /// Internal to net/. Returns the connection after a 101 (Switching Protocols) reply. Bytes that were
  /// already read past the headers are appended to `early`.
  Stream& switched_stream(std::string& early);

 private:
  std::unique_ptr<Exchange> exchange_;
};

/// HTTP/1.1 to one endpoint, over connections that are kept for reuse. Failures to get a reply are thrown as
/// NetworkError; nothing is retried here.
class HttpClient {
 public:
  /// If `open_pipe` is given, it opens the connections, and `endpoint` only supplies the server's name.
  explicit HttpClient(Endpoint endpoint, OpenPipe open_pipe = {});

  [[nodiscard]] const Endpoint& endpoint() const;
  /// If `tls` differs from the current options, closes every connection that was made with the old ones.
  void set_tls(const TlsOptions& tls);

  Task<Response> send(Request request);
  /// Returns once the reply's headers arrive. `upload`, if given, is sent in place of the request's body, and
  /// is abandoned if the server replies before it ends.
  Task<ResponseStream> open(Request request, const Upload* upload = nullptr);
  /// The request's timeout covers only the handshake.
  Task<WebSocket> upgrade(Request request, WebSocket::Pongs pongs);

 private:
  std::shared_ptr<ConnectionPool> pool_;
};

}  // namespace helio::net
