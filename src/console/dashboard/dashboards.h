#pragma once

#include "console/call.h"

namespace helio::console {

/// Serves Ray's own dashboards, live or replayed, under /ray/PASS/.
///
/// Whoever owns a cluster controls what its dashboard serves. So each reply is sandboxed: the browser gives
/// it an origin of its own, and sends no cookies for it. The pass in the path stands in for those. It is good
/// for one cluster, for reading only, and for as long as its viewer's login and rights are.
class Dashboards {
 public:
  /// Renews the request's `pass` instead, if that still holds.
  Task<Json> issue_pass(Call& call);
  Task<> answer(Site& site, net::ServerRequest& incoming, const net::Target& target);

 private:
  struct Pass;

  static Task<> answer_live(Site& site, net::ServerRequest& incoming, const net::Target& target, Pass& pass);

  std::map<std::string, std::shared_ptr<Pass>> passes_;  ///< By the hash of the pass.
};

/// A dashboard's index page, with what it needs in order to run in a sandbox.
net::Response sandboxed_index(std::string_view html);

}  // namespace helio::console
