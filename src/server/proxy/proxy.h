#pragma once

#include "net/server_request.h"
#include "server/callers.h"
#include "server/proxy/rules.h"

namespace helio::server {

/// The v2 API: passes a request on to Kubernetes as its caller, and the reply back as it arrives. Refusals
/// of its own are thrown as net::Unacceptable.
Task<> pass_on(net::ServerRequest& incoming, const ProxyRoute& route, const Callers& callers);

}  // namespace helio::server
