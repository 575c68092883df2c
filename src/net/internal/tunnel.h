#pragma once

#include "net/internal/stream.h"

namespace helio::net {

/// Asks the HTTP or SOCKS5 proxy at the other end of `stream` to open a tunnel to `server`.
Task<> open_tunnel(Stream& stream, const Url& proxy, const Url& server, Instant deadline);

}  // namespace helio::net
