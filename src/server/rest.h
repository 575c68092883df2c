#pragma once

#include "net/server_request.h"
#include "net/target.h"
#include "server/dispatcher.h"

/// The v1 API over HTTP and JSON.
namespace helio::server {

Task<> answer_rest(net::ServerRequest& incoming, const net::Target& target, Dispatcher& dispatcher);

/// An error response in the v1 API's format.
net::Response error_response(Code code, std::string_view message);

}  // namespace helio::server
