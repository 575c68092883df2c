#pragma once

#include <optional>

#include "net/http.h"
#include "net/target.h"

/// What the v2 proxy lets through, and in which form. Refusals are thrown as net::Unacceptable.
namespace helio::server {

struct ProxyRoute {
  enum class Kind : uint8_t { kObjects, kEvents, kService };

  Kind kind;
  net::Target target;  ///< As it is passed on.
  std::string ns = {};
  std::string service = {};         ///< Which must be Ray's.
  bool may_name_templates = false;  ///< The body is a whole object that has groups.

  /// Nothing if the path is not the proxy's.
  static std::optional<ProxyRoute> of(const std::string& verb, net::Target target);
};

/// `is_anonymous` means that the request will carry the server's identity.
net::Headers headers_for_kubernetes(const net::Headers& callers, bool is_anonymous);

/// `authority` is Kubernetes' host and port.
net::Response head_for_caller(const net::Response& head, const std::string& authority);

/// How long to wait before a read is tried again, if it is.
std::optional<Duration> delay_before_retry(const net::Response& head, int retries);

}  // namespace helio::server
