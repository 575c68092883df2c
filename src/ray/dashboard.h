#pragma once

#include <memory>

#include "net/http_client.h"
#include "ray/dashboard_client.h"

namespace helio::ray {

/// A user's way to one dashboard, for streams as well as requests.
struct Dashboard {
  std::shared_ptr<net::HttpClient> http;
  net::Headers headers;
  DashboardClient::SharedToken token = std::make_shared<std::string>();

  [[nodiscard]] DashboardClient client(Duration timeout = 30s) const;
  /// For a stream, once a client has found out whether the token is wanted.
  [[nodiscard]] net::Headers headers_with_token() const;

  /// At a URL. `verify` is "true", "false", or the path of a file or folder of authorities. Throws Error.
  static Dashboard at(const std::string& address, const std::string& verify, const StringMap& environment);
};

/// The one that Ray's own client would use; empty if there is none. Throws Error.
std::string users_token(const StringMap& environment);

}  // namespace helio::ray
