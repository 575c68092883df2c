#pragma once

#include "console/views/views.h"

/// Answers the pages of Ray's dashboard from the history. These functions throw Error.
namespace helio::console {

/// The last cluster of the run with this id, or that run itself if it is a cluster's.
Task<FoundRun> find_replayed_cluster(Viewer& viewer, std::string ns, std::string id);

/// `target` is as the head would have got it. What was not recorded is thrown as remote::NotFound.
Task<> replay(net::ServerRequest& incoming, const net::Target& target, const FoundRun& cluster);

}  // namespace helio::console
