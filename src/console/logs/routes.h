#pragma once

#include "console/call.h"

/// The logs of the run or of the live object that the path names. These functions throw Error.
namespace helio::console {

Task<Json> list_logs(Call& call);
Task<Json> show_lines(Call& call);
Task<Json> search_logs(Call& call);
Task<Json> download_log(Call& call);

/// Replies with all of `text`, however long.
Task<> send_log(net::ServerRequest& incoming, const net::Response& head, const LogText& text);

}  // namespace helio::console
