#pragma once

#include <string>

#include "net/http.h"
#include "os/task.h"

namespace helio::net {

/// One unary gRPC call, on a connection of its own, without TLS. `request.target` is like
/// "/package.Service/Method" and its body is the serialised message. Returns the reply's message. Throws
/// Error.
Task<std::string> call_grpc(Url server, Request request);

}  // namespace helio::net
