#pragma once

#include <functional>
#include <vector>

#include "base/formats/exposition.h"
#include "model/kinds.h"
#include "plan/core/plan.h"

namespace helio::plan {

/// A watch on the resources of one kind that have a label or a name. Other resources are never cached.
struct Watch {
  std::string_view api_version;
  std::string_view kind;
  std::string_view label;    ///< Empty for any.
  bool is_optional = false;  ///< The operator runs without it where the kind is missing or forbidden.
  std::string_view name = {};

  bool operator==(const Watch&) const = default;
};

/// A change in the caches. `before` is null for a new object, and `after` for one that is gone.
template <class View>
struct Change {
  const std::string& ns;
  const View* before;
  const View* after;

  [[nodiscard]] const View& latest() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] bool is_edit() const { return before != nullptr && after != nullptr; }
};

/// Asks for a pass over the object of the controller's own kind with this name, in the change's namespace.
using Wake = std::function<void(const std::string& name)>;

/// Describes one kind to the operator: how to plan it and what to watch. Only `kind` and `plan` are required.
struct Controller {
  const model::Kind& kind;
  Plan (*plan)(JsonView object, const Inputs& inputs);
  /// The other resources that the controller creates or reads.
  std::vector<Watch> (*watches)(const render::Settings& settings) = nullptr;
  /// The key under which `Observed::indexed` finds an object.
  std::string (*index_key)(JsonView object) = nullptr;

  // An object gets a pass whenever it, or a resource that it controls, changes. These hooks wake it for more.
  void (*on_object)(const Change<StoredObject>&, const Observed&, const Wake&) = nullptr;
  void (*on_pod)(const Change<PodView>&, const Observed&, const Wake&) = nullptr;
  void (*on_resource)(const ResourceView&, const Observed&, const Wake&) = nullptr;
  /// Whether to wake this object when `Observed::api_servers` changes.
  bool (*depends_on_api_servers)(const StoredObject&) = nullptr;
  /// Called when `has_pods_in_doubt` turns false for `owner`, of any kind. No watch event need mark that.
  void (*on_pods_settled)(const std::string& ns, const std::string& owner, const Observed&,
                          const Wake&) = nullptr;
  /// Whether `Observed::past_deaths` should remember the death of this Pod.
  bool (*needs_death_of)(const std::string& ns, const PodView&, const Observed&) = nullptr;

  /// Adds the metrics that describe one object.
  void (*add_metrics)(JsonView object, Exposition& metrics) = nullptr;
  /// Adds those that also depend on its Pods, and on what Ray has last answered.
  void (*add_live_metrics)(JsonView object, const Observed&, const Answers&, Exposition& metrics) = nullptr;
  /// The counter label that holds an object's name. Counters with it are dropped when the object is deleted.
  std::string_view counter_label = {};
  /// The time between passes when nothing changes. Overrides the operator's setting.
  std::optional<Duration> resync = {};
  bool is_required = false;  ///< The operator does not start without its CRD.
  bool needs_owner = false;  ///< A new object is deleted if a webhook takes its owner reference away.
};

/// Adds a metric with the labels that name `object`.
inline void add_metric(Exposition& metrics, const std::string& name, JsonView object, StringMap labels,
                       int64_t value = 1) {
  const ObjectRef ref = ObjectRef::of(object);
  labels.insert({{"name", ref.name}, {"namespace", ref.ns}, {"uid", ref.uid}});
  metrics.add(name, labels, static_cast<double>(value));
}

#define HELIO_DECLARE_CONTROLLER(name) const Controller& name##_controller();
HELIO_FOR_EACH_KIND(HELIO_DECLARE_CONTROLLER)

inline const std::vector<const Controller*>& controllers() {
#define HELIO_LIST_CONTROLLER(name) &name##_controller(),
  static const std::vector<const Controller*> all = {HELIO_FOR_EACH_KIND(HELIO_LIST_CONTROLLER)};
  return all;
}

/// Returns null for a kind that is not ours.
inline const Controller* find_controller(std::string_view kind) {
  for (const Controller* controller : controllers()) {
    if (controller->kind.name == kind) return controller;
  }
  return nullptr;
}

}  // namespace helio::plan
