#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/kubernetes/object_meta.h"
#include "base/sparse.h"
#include "model/cluster/cluster.h"
#include "model/job/status.h"
#include "plan/core/trouble.h"

namespace helio::plan {

/// Of a Job, or of a container.
struct Ending {
  Time at;
  std::string failure = {};  ///< Empty if it succeeded.

  bool operator==(const Ending&) const = default;
};

/// What planners read of a head alone.
struct HeadView {
  std::string recreate_hash;       ///< Empty if it is another operator's.
  Trouble readiness;               ///< While it is not ready, in the kubelet's words.
  StringMap selected_by;           ///< The labels in its Service's selector that a template may change.
  std::string autoscaler_account;  ///< If it runs the autoscaler.
  std::string serve_config_hash;
  Json auth;                        ///< See `render::auth_settings_of`.
  std::optional<Ending> submitter;  ///< Once its submitting sidecar has ended.
  bool limits_launches = false;     ///< Its autoscaler asks for only ten Pods at a time.

  bool operator==(const HeadView&) const = default;
};

/// As much of a Pod as planners read. There may be 100,000, so it is kept small.
struct PodView {
  enum class Phase : uint8_t { kPending, kRunning, kEnded };

  std::string name;
  std::string uid;
  std::string cluster;
  std::string cluster_uid;  ///< Empty unless a RayCluster controls it.
  std::string group;
  std::string replica_name;
  std::string ip;
  std::string template_hash;  ///< Empty until a Pod that another operator made is adopted.
  Sparse<HeadView> as_head;
  Sparse<Trouble> trouble;
  Sparse<Death> death;
  Time created_at;
  Time gone_by;  ///< If `deleting`: when its grace period ends.
  std::optional<Time> drain_until;
  std::optional<int32_t> replica_index;
  std::optional<int32_t> host_index;
  Phase phase = Phase::kPending;    ///< Ended also when Ray has stopped for good while sidecars run on.
  std::optional<bool> uses_tokens;  ///< If its spec tells.
  bool has_succeeded = false;       ///< Its main container has, whatever its sidecars do.
  bool is_head = false;
  bool is_worker = false;
  bool ready = false;
  bool takes_requests = false;  ///< By its label.
  bool may_submit = false;
  bool has_host_name = false;      ///< In the cluster's headless Service.
  bool is_tpu_slice_host = false;  ///< One of several.
  bool was_rewritten = false;      ///< Of a TPU host that has lost part of its identity to a webhook.
  bool deleting = false;
  /// Deleting a Pod that has no node takes the API server two steps, and it stops if its client goes away.
  bool is_half_deleted = false;

  static PodView of(JsonView pod);
  /// False for a Pod of an earlier or a later cluster of the same name.
  [[nodiscard]] bool belongs_to(const ObjectMeta& owner) const;
  bool operator==(const PodView&) const = default;
};

/// As much as planners read of a Service, a Job, or any other object that is made for those of Ray.
struct ResourceView {
  ObjectRef ref;
  ControllerRef controller;
  bool deleting = false;
  bool is_foreign = false;  ///< It has the name of one of ours, but not Ray's labels.

  Time created_at;
  /// As JSON, the parts that are kept as the spec says. Empty for a Secret, a Job or its Pod.
  std::string content;

  bool leads_to_head = false;    ///< Of a Service.
  std::string cluster_ip;        ///< Of a Service.
  std::string selected_cluster;  ///< Of a Service.
  StringMap endpoints;           ///< Of a Service: the node port or else the target port, by name.

  std::optional<Ending> ending;  ///< Of a Job, or of a Pod of one whose submitter has ended for good.
  bool has_started =
      false;  ///< Of a Job: it has a Pod that has not failed. Of its Pod: that is no longer pending.
  bool has_failed = false;       ///< Of such a Pod.
  Sparse<Trouble> trouble;       ///< Of such a Pod: why it does not start.
  bool lacks_token = false;      ///< Of a Secret.
  std::string intended_session;  ///< Of a submitting Job: the one run of Ray that it may submit to.
  bool is_in_effect = false;  ///< Of a Gateway or an HTTPRoute: its controller has accepted it as it is now.

  static ResourceView of(JsonView object);
  /// False for a stranger, and for one that some other object controls.
  [[nodiscard]] bool belongs_to(const ObjectMeta& owner) const;
  bool operator==(const ResourceView&) const = default;
};

/// An object of one of our kinds. It is kept as text, which is far smaller than a tree, and parsed when
/// needed.
struct StoredObject {
  std::string kind;
  std::string name;
  std::string uid;
  ControllerRef controller;
  ControllerRef origin;  ///< The object that its labels say it was made for. Has no UID.
  bool deleting = false;
  std::string without_status;
  std::string status;
  std::string resource_version;

  static StoredObject of(JsonView object);
  [[nodiscard]] Json parse() const;
  /// Ignores the resource version, which alone changes no decision.
  bool operator==(const StoredObject& other) const {
    return without_status == other.without_status && status == other.status;
  }
};

using StoredObjects = std::vector<const StoredObject*>;

template <class Object>
std::vector<Object> parse_all(const StoredObjects& stored) {
  std::vector<Object> all;
  all.reserve(stored.size());
  for (const StoredObject* one : stored) all.push_back(Object::from(one->parse()));
  return all;
}

/// The objects around the one being planned. They may lag behind the API server, but never behind the
/// operator's own writes.
class Observed {
 public:
  virtual ~Observed() = default;

  [[nodiscard]] virtual const StoredObject* find(std::string_view kind, const std::string& ns,
                                                 const std::string& name) const = 0;
  /// The objects for which their controller's `index_key` gives `key`.
  [[nodiscard]] virtual StoredObjects indexed(std::string_view kind, const std::string& ns,
                                              const std::string& key) const = 0;
  /// The objects whose names start with `prefix`, in order of name.
  [[nodiscard]] virtual StoredObjects named_like(std::string_view kind, const std::string& ns,
                                                 const std::string& prefix) const = 0;
  /// The objects of a kind in every namespace.
  [[nodiscard]] virtual StoredObjects all(std::string_view kind) const = 0;

  /// The Pods labelled with this cluster's name.
  [[nodiscard]] virtual std::vector<const PodView*> pods(const std::string& ns,
                                                         const std::string& cluster) const = 0;
  /// Whether `pods` may lack one that this object is creating, or got no clear answer about.
  [[nodiscard]] virtual bool has_pods_in_doubt(std::string_view kind, const std::string& ns,
                                               const std::string& name) const = 0;
  /// The last few deaths that the owner's Pods showed and show no more. A restart forgets them.
  [[nodiscard]] virtual std::vector<Death> past_deaths(const ObjectRef& owner) const = 0;

  [[nodiscard]] virtual const ResourceView* resource(const ObjectRef& ref) const = 0;
  /// The resources that `owner` controls.
  [[nodiscard]] virtual std::vector<const ResourceView*> resources_of(const ObjectRef& owner) const = 0;
};

}  // namespace helio::plan
