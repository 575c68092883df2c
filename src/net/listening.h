#pragma once

#include <string_view>

#include "net/stream.h"

namespace helio::net {

/// `text` is "host:port" or ":port". Throws Error.
asio::ip::tcp::acceptor listen(std::string_view text);

/// The next connection. A failure to accept, such as a lack of descriptors, is waited out.
Task<std::unique_ptr<Stream>> next_connection(asio::ip::tcp::acceptor& acceptor);

}  // namespace helio::net
