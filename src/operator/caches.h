#pragma once

#include <functional>
#include <list>
#include <set>
#include <string>
#include <vector>

#include "kube/api.h"
#include "kube/watch/store.h"
#include "kube/work_queue.h"
#include "plan/core/observed.h"
#include "render/settings.h"

namespace helio::op {

/// An object of one of Ray's kinds, kept as text: a fraction of the size of its tree, and parsed only for a
/// pass.
struct StoredObject {
  std::string kind;
  std::string name;
  std::string uid;
  Controller controller;
  bool deleting = false;
  std::string service;  ///< Of a cluster that was made for one.
  std::string without_status;
  std::string status;
  std::string resource_version;

  static StoredObject of(JsonView object);
  [[nodiscard]] Json parse() const;
  /// Ignores the resource version: that alone changes no decision.
  bool operator==(const StoredObject& other) const;
};

/// What the operator knows of the API server, and whom each change concerns.
class Caches final : public plan::Observed {
 public:
  /// `only_status` is set when the object itself changed, and in nothing but its status.
  using Wake = std::function<void(const kube::WorkKey& key, bool only_status)>;

  /// One watch, and the cache that it fills.
  struct Feed {
    kube::Selection selection;
    kube::Cache* cache;
    bool is_optional = false;  ///< The operator runs without it, for those who do not use its kind.
  };

  /// No namespaces means all.
  Caches(const Strings& namespaces, Wake wake);
  Caches(const Caches&) = delete;
  Caches& operator=(const Caches&) = delete;
  ~Caches() override = default;

  /// Adds feeds for OpenShift's Routes and a scheduler's PodGroups, if `settings` call for them.
  void add_feeds_for(const render::Settings& settings);
  [[nodiscard]] const std::vector<Feed>& feeds() const { return feeds_; }
  /// Whether a selection of `feeds()` covers this object.
  static bool selects(const kube::Selection& selection, JsonView object);

  /// Takes in what the API server has just said. Returns false if no watch covers the object.
  bool assume(JsonView object);
  void assume_gone(const ObjectRef& ref);
  /// `pods` are all that the cluster has.
  void assume_pods(const std::string& ns, const std::string& cluster, const kube::VersionedList& pods);

  /// From before `owner` asks for Pods until it knows what came of each request.
  void doubt_pods(const kube::WorkKey& owner);
  void trust_pods(const kube::WorkKey& owner);

  /// Shows planners an object that no watch covers. Whoever does so must keep it fresh, and forget it.
  void note_foreign(JsonView object);
  void forget_foreign(const ObjectRef& ref);

  [[nodiscard]] const StoredObject* find(const kube::WorkKey& key) const;
  void for_each_stored(const std::function<void(const StoredObject&)>& visit) const;

  [[nodiscard]] std::vector<const plan::PodView*> pods(const std::string& ns,
                                                       const std::string& cluster) const override;
  [[nodiscard]] bool has_pods_in_doubt(const std::string& ns, const std::string& cluster) const override;
  [[nodiscard]] const plan::ResourceView* resource(const ObjectRef& ref) const override;
  [[nodiscard]] std::string unfinished_job_on(const ObjectRef& cluster) const override;
  [[nodiscard]] std::optional<model::JobStatus> status_of_job_with(const ObjectMeta& cluster) const override;
  [[nodiscard]] std::vector<model::RayCluster> clusters_mentioning(const std::string& text) const override;
  [[nodiscard]] std::vector<plan::Death> past_deaths(const ObjectRef& cluster) const override;
  [[nodiscard]] std::vector<model::RayCluster> clusters_of(const ObjectRef& service) const override;
  [[nodiscard]] std::vector<model::RayCluster> clusters_controlled_by(const ObjectRef& owner) const override;
  [[nodiscard]] std::vector<model::RayClusterPool> pools(const std::string& ns) const override;
  [[nodiscard]] std::vector<plan::ScheduledJob> jobs_of(const ObjectRef& cron_job) const override;
  [[nodiscard]] std::vector<const plan::ResourceView*> resources_of(const ObjectRef& owner) const override;
  [[nodiscard]] std::optional<model::RayCluster> cluster(const std::string& ns,
                                                         const std::string& name) const override;

 private:
  /// Resource versions only order the events of one watch, so each watch has a store of its own.
  struct Scope {
    /// By kind. Jobs are indexed by the cluster that each runs on, and clusters by their service's name or
    /// else their controller's UID.
    std::map<std::string, kube::Store<StoredObject>, std::less<>> stored;
    kube::Store<plan::PodView> pods;  ///< Indexed by cluster.
    std::list<std::pair<std::string, kube::Store<plan::ResourceView>>> resources =
        {};  ///< With their kind. Indexed by owner.
  };

  void add_scope(const std::string& ns);
  void add_resources(const kube::Selection& selection, bool is_optional = false);
  [[nodiscard]] std::string scope_name(const std::string& ns) const;
  [[nodiscard]] const Scope& scope(const std::string& ns) const;
  [[nodiscard]] const kube::Store<StoredObject>& stored(std::string_view kind, const std::string& ns) const;
  void on_stored_change(const std::string& ns, const StoredObject* before, const StoredObject* after);
  void on_pod_change(const std::string& ns, const plan::PodView* before, const plan::PodView* after);
  void on_resource_change(const std::string& ns, const plan::ResourceView* resource) const;
  void remember_death(const std::string& ns, const plan::PodView& pod, const plan::Death& death);
  void wake_jobs_on(const std::string& ns, const std::string& cluster) const;
  void wake_service_of(const std::string& ns, const StoredObject* cluster) const;
  void wake_for_spare(const std::string& ns, const StoredObject* before, const StoredObject* after) const;

  Wake wake_;
  std::map<std::string, Scope> scopes_;
  std::vector<Feed> feeds_;
  std::map<std::string, std::vector<plan::Death>> past_deaths_;  ///< By the UID of the cluster.
  std::set<kube::WorkKey> pods_in_doubt_;
  std::map<ObjectRef, plan::ResourceView> foreign_;  ///< Without UIDs in the keys.
};

}  // namespace helio::op
