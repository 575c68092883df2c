#pragma once

#include "console/auth/viewer.h"
#include "console/fleet/fleet.h"
#include "console/logs/line_index.h"
#include "net/server_request.h"
#include "net/target.h"

namespace helio::console {

/// What all requests share.
struct Site {
  const Setup& setup;
  Fleet& fleet;
  kube::Client* own_client;  ///< Null on this machine.
  LineIndexes line_indexes = {};
  os::FairSemaphore commands{2, 6};
  os::FairSemaphore uploads{2, 6};  ///< Apart, so that slow ones delay no other action.
  os::FairSemaphore live_reads{2, 4};
  /// The few logs that were last read from running Pods.
  Expiring<std::string, std::shared_ptr<const std::string>> live_logs = {};
  Expiring<std::string, Strings> namespaces = {};
  std::set<std::string> visited = {};  ///< The namespaces in which the owner has been found to have rights.
};

/// One request of a viewer who has been admitted. A refusal is thrown as net::Unacceptable.
struct Call {
  Site& site;
  net::ServerRequest& incoming;
  net::Target target;
  std::shared_ptr<Viewer> viewer;

  [[nodiscard]] std::string parameter(std::string_view name) const { return target.parameter(name); }
  [[nodiscard]] int64_t number(std::string_view name, int64_t least, int64_t most) const;
  /// The namespace that the user has filtered by. Empty for all.
  [[nodiscard]] std::string chosen_namespace() const;
  /// The time that the parameter `since`, such as "24h", reaches back to.
  [[nodiscard]] std::optional<Time> since() const;
  /// The object that the path /api/objects/NAMESPACE/KIND/NAME names.
  [[nodiscard]] ObjectRef object_ref() const;
};

std::string checked_namespace(std::string ns);
Task<Json> read_json(net::ServerRequest& incoming);
Task<> reply_with_json(net::ServerRequest& incoming, const Json& value);
/// The head of a reply that a browser saves under this name, and never shows.
net::Response download_head(const std::string& name);

}  // namespace helio::console
