#pragma once

#include <functional>
#include <memory>

#include "net/http_client.h"

namespace helio::net {

/// A request that is turned away before it has been read.
class Unacceptable : public Error {
 public:
  Unacceptable(int status, const std::string& message) : Error(message), status_(status) {}
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

/// One request to a server, and the reply. A client that goes away or stalls is thrown as NetworkError.
class ServerRequest {
 public:
  /// Among all connections of a server.
  struct Shared {
    size_t held_bytes = 0;
    bool is_closing = false;
  };

  /// For the files of this folder: one after the other, for as long as the connection is of use.
  static Task<> hold_all(Stream& stream, const std::function<Task<>(ServerRequest&)>& handler,
                         Shared& shared);

  ServerRequest(const ServerRequest&) = delete;
  ServerRequest& operator=(const ServerRequest&) = delete;
  ~ServerRequest();

  /// Without its body.
  [[nodiscard]] const Request& request() const { return request_; }
  /// Throws Unacceptable if it is larger, or if the server holds too many others at present.
  Task<std::string> read_body(size_t max_bytes);
  /// The body piece by piece instead; nothing if there is none.
  std::optional<Upload> upload();

  /// Throws once the client has gone, and never returns. Not while the body is being read.
  Task<> notice_hang_up();

  /// For whichever reply follows.
  void add_header(std::string name, std::string value);
  Task<> reply(const Response& response);
  /// Passes another server's reply on as it arrives, under `head`. After status 101 it joins the two
  /// connections.
  Task<> relay(const Response& head, ResponseStream& source);
  /// Sends a body of any size, piece by piece.
  Task<> stream(const Response& head, const Upload& body);
  /// The WebSocket must not outlive this object. Throws NetworkError if the request is no handshake.
  Task<WebSocket> accept_websocket();
  /// That of the reply, once it has begun, and else 0.
  [[nodiscard]] int status() const { return status_; }

 private:
  struct Wire;

  explicit ServerRequest(std::unique_ptr<Wire> wire);

  Task<bool> hold(const std::function<Task<>(ServerRequest&)>& handler);
  Task<> read_head();
  Task<bool> read_some(std::string& body, Instant limit);
  [[nodiscard]] bool stays_open() const;
  std::string head_text(const Response& head, const Headers& framing);
  Task<> write(std::string_view bytes);
  Task<> copy_body(const Upload& source, bool in_chunks);
  Task<> linger();

  std::unique_ptr<Wire> wire_;
  Request request_;
  Headers added_headers_;
  int status_ = 0;
  size_t held_bytes_ = 0;
  bool owes_continue_ = false;
  bool is_last_ = false;
};

}  // namespace helio::net
