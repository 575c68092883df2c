#pragma once

#include "net/server_request.h"
#include "server/callers.h"
#include "server/proxy/rules.h"

namespace helio::server {

/// The v2 API: forwards a request to Kubernetes with the caller's credentials, and streams the reply back.
/// The proxy's own errors are thrown as net::Unacceptable.
Task<> pass_on(net::ServerRequest& incoming, const ProxyRoute& route, const Callers& callers);

}  // namespace helio::server
