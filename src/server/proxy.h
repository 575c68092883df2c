#pragma once

#include "net/conversation.h"
#include "server/callers.h"
#include "server/proxy_rules.h"

namespace helio::server {

/// The v2 API: passes a request on to Kubernetes as its caller, and the reply back as it arrives. Refusals
/// of its own are thrown as net::Unacceptable.
Task<> pass_on(net::Conversation& conversation, const ProxyRoute& route, const Callers& callers);

}  // namespace helio::server
