#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/kubernetes/object_meta.h"
#include "base/sparse.h"
#include "model/cluster/cluster.h"
#include "model/job/status.h"
#include "plan/core/notice.h"
#include "plan/core/trouble.h"
#include "render/network/policies.h"
#include "render/pod/amounts.h"
#include "render/pod/tls.h"

namespace helio::plan {

/// How a Job or a container ended.
struct Ending {
  Time at;
  std::string failure = {};  ///< Empty if it succeeded.

  bool operator==(const Ending&) const = default;
};

/// The part of a PodView that only a head Pod has.
struct HeadView {
  std::string recreate_hash;       ///< Empty if another operator created the Pod.
  Trouble readiness;               ///< Why the Pod is not ready, as the kubelet reports it.
  StringMap selected_by;           ///< The Pod's values of the selector labels that a template may override.
  std::string autoscaler_account;  ///< The Pod's ServiceAccount, if it runs the autoscaler.
  std::string account;
  std::string serve_config_hash;
  Json auth;                        ///< See `render::auth_settings_of`.
  std::optional<Ending> submitter;  ///< Set once the submitter sidecar has ended.
  bool is_fault_tolerant = false;
  bool limits_launches = false;  ///< Its autoscaler asks for only ten Pods at a time.

  bool operator==(const HeadView&) const = default;
};

/// The annotations, with their values, that keep Cluster Autoscaler and Karpenter from consolidating a Pod
/// away.
inline constexpr std::array<std::pair<const char*, const char*>, 2> kPins = {
    {{"cluster-autoscaler.kubernetes.io/safe-to-evict", "false"}, {"karpenter.sh/do-not-disrupt", "true"}}};

/// A Pod for which the scheduler has found no node.
struct Unschedulable {
  Time since;
  std::string resource_version;  ///< To delete it only if that is still so.

  bool operator==(const Unschedulable&) const = default;
};

/// The fields of a Pod that planners read. There may be 100,000 Pods, so it is kept small.
struct PodView {
  enum class Phase : uint8_t { kPending, kRunning, kEnded };
  enum class Pin : uint8_t { kAbsent, kSet, kOtherValue };
  /// See `annotation::kConnectionsClosed`.
  enum class Closed : uint8_t { kNothing, kPod, kCluster };

  std::string name;
  std::string uid;
  std::string cluster;
  std::string cluster_uid;  ///< Empty unless a RayCluster controls it.
  std::string group;        ///< The group whose replica it counts as.
  std::string node;
  std::string replica_name;
  std::string ip;
  std::string template_hash;  ///< Empty until a Pod that another operator made is adopted.
  Sparse<HeadView> as_head;
  Sparse<Trouble> trouble;
  Sparse<Death> death;
  Sparse<Unschedulable> unschedulable;
  Sparse<std::string> notice;     ///< See `annotation::kNotice`.
  Sparse<std::string> made_from;  ///< After a fallback: the other group, whose template it has.
  render::Totals asked;
  Time created_at;
  Time gone_by;  ///< If `deleting`: when its grace period ends.
  std::optional<Time> drain_until;
  std::optional<int32_t> replica_index;
  std::optional<int32_t> host_index;
  Phase phase = Phase::kPending;    ///< Ended also when Ray has stopped for good while sidecars run on.
  std::optional<bool> uses_tokens;  ///< Empty if the Pod's spec does not show it.
  bool has_succeeded = false;       ///< The main container exited with 0; sidecars may still run.
  bool is_head = false;
  bool is_worker = false;
  bool ready = false;
  bool takes_requests = false;  ///< The Pod has the label that the serve Service selects.
  bool may_submit = false;
  bool has_host_name = false;      ///< The Pod has a DNS name in the cluster's headless Service.
  bool is_tpu_slice_host = false;  ///< The Pod is a host of a multi-host TPU slice.
  bool was_rewritten = false;      ///< A webhook overwrote part of the Pod's TPU identity.
  std::array<Pin, kPins.size()> pins = {};
  Closed closed = Closed::kNothing;
  bool is_surplus = false;          ///< See `annotation::kSurplus`.
  bool is_held = false;             ///< It has `label::kHold`.
  bool is_evicted = false;          ///< It is terminating because of an eviction or a preemption.
  bool is_on_avoided_node = false;  ///< Its affinity names its node as one to stay away from.
  render::TlsSource tls = render::TlsSource::kNone;
  bool awaits_node_labels = false;  ///< See `annotation::kNodeLabels`.
  bool deleting = false;
  /// The API server deletes an unscheduled Pod in two steps, and stops midway if its client disconnects.
  bool is_half_deleted = false;

  static PodView of(JsonView pod);
  /// The group whose template it was made from.
  [[nodiscard]] const std::string& template_group() const { return made_from ? *made_from : group; }
  /// Whether it is on its way out, in such a way that a replacement need not wait for it.
  [[nodiscard]] bool is_leaving() const { return is_evicted || is_surplus || notice; }
  /// Whether KubeRay made it, with a certificate from cert-manager that runs out within `margin` of `now`.
  [[nodiscard]] bool has_expiring_certificate(Time now, Duration margin = 14 * 24h) const {
    return tls == render::TlsSource::kCertManager && now + margin >= certificate_expiry();
  }
  /// cert-manager reissued the certificate for this Pod, at most a few minutes before it was made.
  [[nodiscard]] Time certificate_expiry() const { return created_at + (90 * 24h) - 1h; }
  /// Whether it is ready, and has not been told to stop.
  [[nodiscard]] bool is_serving() const { return ready && (!deleting || (is_evicted && is_held)); }
  /// False for a Pod of an earlier or a later cluster of the same name.
  [[nodiscard]] bool belongs_to(const ObjectMeta& owner) const;
  bool operator==(const PodView&) const = default;
};

/// A cached cluster's `workerGroupSpecs` without its namespace's defaults, which a patch must not write.
Json stored_worker_groups(JsonView cluster);

/// The fields that planners read of a Service, a Job, or any other resource made for a Ray object.
struct ResourceView {
  ObjectRef ref;
  ControllerRef controller;
  bool deleting = false;
  bool is_foreign = false;  ///< It has a name that we need, but not Ray's labels.

  Time created_at;
  /// As JSON, the fields that are kept in sync with the spec. Empty for a Secret, a Job or a Job's Pod.
  std::string content;

  bool leads_to_head = false;    ///< Service: it selects a head Pod.
  std::string cluster_ip;        ///< Service only.
  std::string selected_cluster;  ///< Service: the cluster that it selects.
  StringMap endpoints;           ///< Service: the node port or else the target port, by port name.

  std::optional<Ending> ending;  ///< Job, or Job's Pod: set once the submitter has ended for good.
  bool has_started = false;      ///< Job: has a Pod that has not failed. Pod: is past Pending.
  bool has_failed = false;       ///< Job's Pod: its phase is Failed.
  Sparse<Trouble> trouble;       ///< Job's Pod: why it does not start. HTTPRoute: why no Gateway has it.
  bool lacks_token = false;      ///< Secret: it has no auth token.
  bool has_tls_key = false;      ///< Secret only.
  std::string intended_session;  ///< Submitter Job: the only Ray session that it may submit to.
  bool is_in_effect = false;     ///< Gateway or HTTPRoute: its controller has accepted this generation.

  static ResourceView of(JsonView object);
  /// False for a foreign object, and for one that some other object controls.
  [[nodiscard]] bool belongs_to(const ObjectMeta& owner) const;
  bool operator==(const ResourceView&) const = default;
};

/// An object of one of our kinds, with its namespace's defaults filled in. It is kept as text, which is far
/// smaller than a tree, and parsed on use. Of `managedFields`, only the writers of each group's `replicas`
/// are kept.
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

/// Read access to the caches. They may lag behind the API server, but never behind the operator's own writes.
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
  /// Whether `pods` may lack a Pod whose creation by this object is in flight or had an unknown outcome.
  [[nodiscard]] virtual bool has_pods_in_doubt(std::string_view kind, const std::string& ns,
                                               const std::string& name) const = 0;
  /// The last few deaths of the owner's Pods that have since gone or recovered. Lost on an operator restart.
  [[nodiscard]] virtual std::vector<Death> past_deaths(const ObjectRef& owner) const = 0;

  [[nodiscard]] virtual const ResourceView* resource(const ObjectRef& ref) const = 0;
  /// The cached resources of a kind in a namespace. Nothing if the operator may not watch that kind.
  [[nodiscard]] virtual std::optional<std::vector<const ResourceView*>> resources_in(
      const std::string& ns, std::string_view kind) const = 0;
  /// Empty for a node that is not ending, and for every node unless `watches_nodes`.
  [[nodiscard]] virtual Notice notice_on(const std::string& node) const = 0;
  [[nodiscard]] virtual bool watches_nodes() const = 0;
  /// A node's labels among `Settings::allowed_node_labels`. Nothing for a node that is not known.
  [[nodiscard]] virtual std::optional<StringMap> labels_of(const std::string& node) const = 0;
  [[nodiscard]] virtual render::ApiServers api_servers() const = 0;
  /// The resources that `owner` controls.
  [[nodiscard]] virtual std::vector<const ResourceView*> resources_of(const ObjectRef& owner) const = 0;
};

}  // namespace helio::plan
