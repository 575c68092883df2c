#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "net/certificate.h"
#include "os/task.h"

namespace helio::net {

/// Accepts connections on behalf of a library that implements HTTP/2 itself, so that its port has the same
/// connection limit and TLS as an HttpServer. The methods behave like those of HttpServer.
class Http2Front {
 public:
  /// Receives a plaintext, non-blocking socket for each connection, and must close it.
  using Adopt = std::function<void(int descriptor)>;

  Http2Front(std::string_view address, Adopt adopt);
  Http2Front(const Http2Front&) = delete;
  Http2Front& operator=(const Http2Front&) = delete;
  ~Http2Front();

  [[nodiscard]] uint16_t port() const;
  [[nodiscard]] size_t connections() const;
  void use_certificate(const Certificate& certificate);
  void close();
  Task<> run();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace helio::net
