#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "kube/api.h"
#include "plan/core/observed.h"

namespace helio::testing {

/// An API server in memory. It passes the same contract tests as a real one (tests/api/contract_test.cc).
class ModelApiServer : public kube::Api {
 public:
  struct Change {
    bool deleted;
    Json object;
    ObjectMeta meta;
    plan::PodView pod;  ///< If it is one.
  };

  Task<std::optional<Json>> get(ObjectRef ref) override;
  Task<kube::VersionedList> list_with_version(kube::Selection selection) override;
  Task<Json> create(Json object) override;
  Task<Json> try_create(Json object) override;
  Task<Json> patch(ObjectRef ref, Json changes) override;
  Task<Json> replace_status(ObjectRef ref, std::string resource_version, Json status) override;
  Task<std::optional<Json>> remove(ObjectRef ref, std::string resource_version) override;

  // The same at once, for the parties around the operator.
  [[nodiscard]] std::optional<Json> find(const ObjectRef& ref) const;
  [[nodiscard]] std::vector<Json> all(std::string_view kind) const;
  /// The same without copies: the last change of each. An empty kind stands for all.
  [[nodiscard]] std::vector<const Change*> living(std::string_view kind) const;
  [[nodiscard]] bool is_orphan(const ObjectMeta& meta) const;
  const Json& add(Json object);
  /// A merge patch that may also change the status.
  const Json& edit(const ObjectRef& ref, const Json& changes);
  /// A Pod on a node lingers until it is deleted without grace.
  std::optional<Json> erase(const ObjectRef& ref, bool with_grace = true);
  /// What a deletion leaves of a Pod without a node, if its client goes away between the two steps.
  void erase_halfway(const ObjectRef& ref);

  /// Every change so far; the nth has resource version n.
  [[nodiscard]] const std::deque<Change>& history() const { return history_; }

  /// A mutating webhook, for what comes through the API. It is told whether the object is new.
  std::function<void(Json&, bool)> admit = [](Json&, bool) {};
  /// Called with each object that is deleted through the API.
  std::function<void(const Json&)> on_remove = [](const Json&) {};
  /// Whether to fail if planners would see a Pod differently through a protobuf watch.
  bool checks_outlines = true;
  Time now = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);

 private:
  using Key = std::tuple<std::string, std::string, std::string>;

  static Key key_of(const ObjectRef& ref) { return {ref.kind, ref.ns, ref.name}; }
  [[nodiscard]] const Json& checked(const ObjectRef& ref, const std::string& resource_version) const;
  [[nodiscard]] bool is_finished(JsonView object) const;
  const Json& store(Json object);

  std::map<Key, const Change*> objects_;
  std::deque<Change> history_;
  std::set<std::string> half_deleted_;  ///< By UID.
};

}  // namespace helio::testing
