#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/object_meta.h"
#include "model/cluster.h"

namespace helio::plan {

/// As much of a Pod as planners read.
struct PodView {
  enum class Phase : uint8_t { kPending, kRunning, kEnded };

  std::string name;
  std::string uid;
  std::string cluster;
  std::string cluster_uid;  ///< Empty unless a RayCluster controls it.
  std::string group;
  std::string replica_name;
  std::string ip;
  std::string not_ready_reason;
  std::string not_ready_message;
  std::optional<int32_t> replica_index;
  std::optional<int32_t> host_index;
  Phase phase = Phase::kPending;  ///< Ended also when Ray has stopped for good while sidecars run on.
  bool is_head = false;
  bool is_worker = false;
  bool ready = false;
  bool deleting = false;

  static PodView of(JsonView pod);
  /// False for a Pod of an earlier or a later cluster of the same name.
  [[nodiscard]] bool belongs_to(const ObjectMeta& owner) const;
  bool operator==(const PodView&) const = default;
};

/// As much as planners read of a Service, a Job, a Secret or an RBAC object.
struct Companion {
  ObjectRef ref;
  Controller controller;
  bool deleting = false;
  bool is_stranger = false;  ///< It has the name of one of ours, but not Ray's labels.

  std::string cluster_ip;        ///< Of a Service.
  std::string selected_cluster;  ///< Of a Service.
  StringMap endpoints;           ///< Of a Service: the node port or else the target port, by name.

  std::optional<Time> ended_at;  ///< Of a Job.
  std::string failure;           ///< Of a Job that failed.

  static Companion of(JsonView object);
  /// False for a stranger, and for one that some other object controls.
  [[nodiscard]] bool belongs_to(const ObjectMeta& owner) const;
  bool operator==(const Companion&) const = default;
};

/// The objects around the one being planned. They may lag behind the API server, but never behind the
/// operator's own writes.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  /// The Pods labelled with this cluster's name.
  [[nodiscard]] virtual std::vector<const PodView*> pods(const std::string& ns,
                                                         const std::string& cluster) const = 0;
  [[nodiscard]] virtual const Companion* companion(const ObjectRef& ref) const = 0;
  [[nodiscard]] virtual std::optional<model::RayCluster> cluster(const std::string& ns,
                                                                 const std::string& name) const = 0;
};

}  // namespace helio::plan
