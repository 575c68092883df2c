#pragma once

#include <optional>
#include <string>

#include "net/http.h"
#include "net/websocket.h"
#include "os/task.h"

namespace helio::net {

/// Makes one unary gRPC call on a new connection, and returns the reply message. `request.target`
/// is like "/package.Service/Method", and `request.body` is the serialised message. With
/// `request.consume_reply`, the message goes there piece by piece instead. `open_pipe`, if given, opens the
/// connection. Throws Error.
Task<std::string> call_grpc(Url server, Request request, OpenPipe open_pipe = {},
                            std::optional<TlsOptions> tls = {});

}  // namespace helio::net
