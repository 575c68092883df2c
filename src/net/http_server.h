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
  /// One that throws an Error has its connection closed, with no reply or the part that it has sent.
  using Handler = std::function<Task<Response>(Request)>;
  /// For bodies that are too large to hold, or never end.
  using StreamHandler = std::function<Task<>(ServerRequest&)>;

  /// Listens at once on `host:port`; no host means every interface, and port 0 any free port. Throws Error.
  HttpServer(std::string_view address, Handler handler);
  HttpServer(std::string_view address, StreamHandler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  [[nodiscard]] uint16_t port() const;
  /// From now on, new connections get TLS with this. Throws Error, and then goes on as before.
  void use_certificate(const Certificate& certificate);
  /// Takes no more connections, and closes each of the others after its next reply.
  void close();
  /// Serves until cancelled.
  Task<> run();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace helio::net
