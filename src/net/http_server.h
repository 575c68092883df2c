#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "net/certificate.h"
#include "net/http.h"
#include "os/task.h"

namespace helio::net {

class ServerRequest;

class HttpServer {
 public:
  /// If a handler throws Error, its connection is closed, with no reply or only the part already sent.
  using Handler = std::function<Task<Response>(Request)>;
  /// A handler for bodies that are too large to hold in memory, or that never end.
  using StreamHandler = std::function<Task<>(ServerRequest&)>;
  /// Hands each connection to a library that implements HTTP/2 itself, so that its port has the same
  /// connection limit and TLS. It receives a plaintext, non-blocking socket, and must close it.
  using Http2Handler = std::function<void(int descriptor)>;

  /// Listens at once on `host:port`; no host means every interface, and port 0 any free port. Throws Error.
  HttpServer(std::string_view address, Handler handler);
  HttpServer(std::string_view address, StreamHandler handler);
  HttpServer(std::string_view address, Http2Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  [[nodiscard]] uint16_t port() const;
  [[nodiscard]] size_t connections() const;
  /// Serves new connections over TLS with `certificate`. If it is invalid, throws Error and changes nothing.
  void use_certificate(const Certificate& certificate);
  /// Stops accepting connections, and closes each open HTTP/1.1 one after its next reply.
  void close();
  /// Serves until cancelled.
  Task<> run();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace helio::net
