#pragma once

#include <string>

#include "kube/client.h"
#include "net/server_request.h"
#include "server/callers.h"
#include "server/proxy/rules.h"

namespace helio::server {

/// The v2 API: forwards a request to Kubernetes with the caller's credentials, and streams the reply back.
/// The proxy's own errors are thrown as net::Unacceptable.
Task<> pass_on(net::ServerRequest& incoming, const ProxyRoute& route, const Callers& callers);

/// Replaces the `computeTemplate` key of each group in the request's body with that template's settings. A
/// body without such keys is unchanged. Throws net::Unacceptable or Failure for invalid requests.
Task<> expand_templates(kube::Client& client, std::string ns, net::Request& request);

}  // namespace helio::server
