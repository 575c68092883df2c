#pragma once

#include "net/http_server.h"

namespace helio::remote {

/// A link on loopback that logs a browser in to a forwarded dashboard, by giving it the cookie that Ray's own
/// login would. The link works once, because other users can see it among the browser's arguments.
class DashboardLogin {
 public:
  DashboardLogin(uint16_t dashboard_port, std::string token);

  [[nodiscard]] std::string link() const;
  /// Serves until cancelled.
  Task<> run() { return server_.run(); }

 private:
  Task<net::Response> answer(net::Request request);

  std::string dashboard_url_;
  std::string token_;
  std::string path_;
  net::HttpServer server_;
};

}  // namespace helio::remote
