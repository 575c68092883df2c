#pragma once

#include <optional>

#include "base/text.h"
#include "net/http.h"

namespace helio::net {

/// The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY, in either case, choose for `server`.
/// Loopback is never proxied.
std::optional<Url> proxy_from_environment(const Url& server, const StringMap& environment);

}  // namespace helio::net
