#pragma once

#include <optional>

#include "net/http.h"
#include "net/target.h"

/// A request that the v2 proxy allows, and how it is forwarded. Rejections are thrown as net::Unacceptable.
namespace helio::server {

struct ProxyRoute {
  enum class Kind : uint8_t { kObjects, kEvents, kService };

  Kind kind;
  net::Target target;  ///< The path and query to forward.
  std::string ns = {};
  std::string service = {};         ///< The Service to reach, which must be a Ray Service.
  bool may_name_templates = false;  ///< The body is a whole object, which may use compute templates.

  /// Returns nullopt if the proxy does not serve this path.
  static std::optional<ProxyRoute> of(const std::string& verb, net::Target target);
};

/// The caller's headers to forward. `is_anonymous` means that the request will use the server's identity.
net::Headers headers_for_kubernetes(const net::Headers& callers, bool is_anonymous);

/// The status and headers to return to the caller. `authority` is the API server's host and port.
net::Response head_for_caller(const net::Response& head, const std::string& authority);

/// How long to wait before retrying a GET, or nullopt for no retry.
std::optional<Duration> delay_before_retry(const net::Response& head, int retries);

}  // namespace helio::server
