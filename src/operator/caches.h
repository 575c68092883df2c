#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "kube/api.h"
#include "kube/watch/store.h"
#include "operator/change_router.h"
#include "plan/core/controller.h"

namespace helio::op {

/// Remembers how Pods died after they have gone or recovered, for the controllers that ask for it.
class PastDeaths {
 public:
  void note(const plan::Change<plan::PodView>& change, const plan::Observed& observed) {
    constexpr size_t kMaxRemembered = 8;
    const plan::PodView* pod = change.before;
    if (pod == nullptr || !pod->death || (change.is_edit() && change.after->death == pod->death)) return;
    const auto needs_it = [&](const plan::Controller* one) {
      return one->needs_death_of != nullptr && one->needs_death_of(change.ns, *pod, observed);
    };
    if (std::ranges::none_of(plan::controllers(), needs_it)) return;
    std::vector<plan::Death>& deaths = by_owner_[pod->cluster_uid];
    if (deaths.size() == kMaxRemembered) deaths.erase(deaths.begin());
    deaths.push_back(*pod->death);
  }

  [[nodiscard]] std::vector<plan::Death> of(const std::string& owner_uid) const {
    return by_owner_.contains(owner_uid) ? by_owner_.at(owner_uid) : std::vector<plan::Death>();
  }
  void forget(const std::string& owner_uid) { by_owner_.erase(owner_uid); }

 private:
  std::map<std::string, std::vector<plan::Death>> by_owner_;
};

/// What the operator knows of the API server: one store for each watch that the controllers ask for.
class Caches final : public plan::Observed {
 public:
  /// One watch, and the cache that it fills.
  struct Feed {
    kube::Selection selection;
    kube::Cache* cache;
    bool is_optional = false;  ///< The operator runs without it where its kind is missing or forbidden.
  };

  /// No namespaces means all.
  Caches(const Strings& namespaces, ChangeRouter::Wake wake);
  Caches(const Caches&) = delete;
  Caches& operator=(const Caches&) = delete;

  /// Adds the feeds of the resources that the controllers watch, some of which depend on `settings`.
  void add_resource_feeds(const plan::Settings& settings);
  [[nodiscard]] const std::vector<Feed>& feeds() const { return feeds_; }
  static bool selects(const kube::Selection& selection, JsonView object);

  /// Stores an object from an API server reply, ahead of its watch. Returns false if no watch covers it.
  bool assume(JsonView object);
  void assume_gone(const ObjectRef& ref);
  /// Stores the result of a live list. `pods` must be all the Pods of the cluster.
  void assume_pods(const std::string& ns, const std::string& cluster, const kube::VersionedList& pods);

  /// Marks an owner's cached Pods as possibly incomplete, until the outcome of each creation is known.
  void doubt_pods(const kube::WorkKey& owner) { pods_in_doubt_.insert(owner); }
  void trust_pods(const kube::WorkKey& owner);

  /// Shows planners a foreign object, which no watch covers. The caller must refresh it and later forget it.
  void note_foreign(JsonView object);
  void forget_foreign(const ObjectRef& ref);

  [[nodiscard]] const plan::StoredObject* find(std::string_view kind, const std::string& ns,
                                               const std::string& name) const override {
    return stored(kind, ns).find(ns, name);
  }
  [[nodiscard]] plan::StoredObjects indexed(std::string_view kind, const std::string& ns,
                                            const std::string& key) const override {
    return stored(kind, ns).indexed(ns, key);
  }
  [[nodiscard]] plan::StoredObjects named_like(std::string_view kind, const std::string& ns,
                                               const std::string& prefix) const override {
    return stored(kind, ns).named_like(ns, prefix);
  }
  [[nodiscard]] plan::StoredObjects all(std::string_view kind) const override;
  [[nodiscard]] std::vector<const plan::PodView*> pods(const std::string& ns,
                                                       const std::string& cluster) const override {
    return scope(ns).pods.indexed(ns, cluster);
  }
  [[nodiscard]] bool has_pods_in_doubt(std::string_view kind, const std::string& ns,
                                       const std::string& name) const override {
    return pods_in_doubt_.contains({std::string(kind), ns, name});
  }
  [[nodiscard]] std::vector<plan::Death> past_deaths(const ObjectRef& owner) const override {
    return deaths_.of(owner.uid);
  }
  [[nodiscard]] const plan::ResourceView* resource(const ObjectRef& ref) const override;
  [[nodiscard]] std::vector<const plan::ResourceView*> resources_of(const ObjectRef& owner) const override;

  [[nodiscard]] std::optional<std::vector<const plan::ResourceView*>> resources_in(
      const std::string& ns, std::string_view kind) const override;
  [[nodiscard]] plan::Notice notice_on(const std::string& node) const override;
  [[nodiscard]] bool watches_nodes() const override { return nodes_.has_listed(); }
  [[nodiscard]] std::optional<StringMap> labels_of(const std::string& node) const override;
  [[nodiscard]] render::ApiServers api_servers() const override;

 private:
  struct NodeView {
    std::string name;
    plan::Notice notice;
    StringMap labels;

    bool operator==(const NodeView&) const = default;
  };

  /// The stores of one watched namespace, or of all. Resource versions order only the events of one watch, so
  /// each watch has a store of its own.
  struct Scope {
    std::map<std::string, kube::Store<plan::StoredObject>, std::less<>> stored;  ///< By kind.
    kube::Store<plan::PodView> pods;                                             ///< Indexed by cluster.
    /// Each store with its kind, indexed by owner.
    std::list<std::pair<std::string, kube::Store<plan::ResourceView>>> resources = {};
  };

  void add_scope(const std::string& watched);
  [[nodiscard]] NodeView view_of(JsonView node) const;
  /// Treats a change of a node's notice as a change of each Pod on it.
  void route_node(const NodeView* before, const NodeView* after) const;
  [[nodiscard]] std::string scope_name(const std::string& ns) const { return scopes_.contains("") ? "" : ns; }
  [[nodiscard]] const Scope& scope(const std::string& ns) const { return scopes_.at(scope_name(ns)); }
  [[nodiscard]] const kube::Store<plan::StoredObject>& stored(std::string_view kind,
                                                              const std::string& ns) const {
    return scope(ns).stored.find(kind)->second;
  }

  ChangeRouter router_;
  PastDeaths deaths_;
  std::map<std::string, Scope> scopes_;
  Strings allowed_node_labels_;
  kube::Store<NodeView> nodes_;
  kube::Store<render::ApiServers> api_servers_;
  std::vector<Feed> feeds_;
  std::set<kube::WorkKey> pods_in_doubt_;
  std::map<ObjectRef, plan::ResourceView> foreign_;  ///< The keys have no UIDs.
};

}  // namespace helio::op
