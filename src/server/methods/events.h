#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/cluster.pb.h"
#include "server/method.h"

namespace helio::server {

/// Kubernetes Events for many objects, loaded with one list request.
class Events {
 public:
  /// Loads the events about objects of one kind. An empty namespace or name matches all. If the caller may
  /// not list events, loads none and adds a warning.
  Task<> load(Call& call, ObjectRef about);

  /// Adds an event from either the core or the `events.k8s.io` API.
  void add(JsonView event);
  /// Removes and returns an object's events. If `ref` has a UID, skips those of earlier objects of that name.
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
