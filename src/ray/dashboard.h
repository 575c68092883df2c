#pragma once

#include <memory>

#include "net/http_client.h"
#include "ray/dashboard_client.h"

namespace helio::ray {

/// The CLI's connection to one Ray dashboard, for both requests and streams.
struct Dashboard {
  std::shared_ptr<net::HttpClient> http;
  net::Headers headers;
  DashboardClient::SharedToken token = std::make_shared<std::string>();

  [[nodiscard]] DashboardClient client(Duration timeout = 30s) const;
  /// Headers for a streaming request. Use `client()` first, to find out whether Ray wants the token.
  [[nodiscard]] net::Headers headers_with_token() const;

  /// The dashboard at a URL. `verify` is "true", "false", or the path of a CA file or folder. Throws Error.
  static Dashboard at(const std::string& address, const std::string& verify, const StringMap& environment);
};

/// The auth token that Ray's own client would use, or "" if there is none. Throws Error.
std::string users_token(const StringMap& environment);

}  // namespace helio::ray
