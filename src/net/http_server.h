#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "net/certificate.h"
#include "net/http.h"
#include "os/task.h"

namespace helio::net {

/// A small server, for health checks, metrics and webhooks.
class HttpServer {
 public:
  /// One that throws an Error has its connection closed without a reply.
  using Handler = std::function<Task<Response>(Request)>;

  /// Listens at once on `host:port`; no host means every interface, and port 0 any free port. Throws Error.
  HttpServer(std::string_view address, Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  [[nodiscard]] uint16_t port() const;
  /// From now on, new connections get TLS with this. Throws Error, and then goes on as before.
  void use_certificate(const Certificate& certificate);
  /// Serves until cancelled.
  Task<> run();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace helio::net
