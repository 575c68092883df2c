#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/cluster.pb.h"
#include "server/method.h"

namespace helio::server {

/// The events about many objects, from one list.
class Events {
 public:
  /// Those about the objects of a kind; an empty namespace or name stands for all. A caller who may not list
  /// events gets none, and a warning.
  Task<> load(Call& call, ObjectRef about);

  /// An event from either of Kubernetes' APIs for them.
  void add(JsonView event);
  /// Without those about an earlier object of the same name, if `ref` has a UID.
  [[nodiscard]] std::vector<proto::ClusterEvent> take(const ObjectRef& ref);

 private:
  struct Entry {
    std::string uid;
    proto::ClusterEvent event;
  };

  Task<bool> load_if_allowed(Call& call, const ObjectRef& about, const char* api_version,
                             const char* subject);

  /// By namespace and name.
  std::map<std::pair<std::string, std::string>, std::vector<Entry>> entries_;
};

}  // namespace helio::server
