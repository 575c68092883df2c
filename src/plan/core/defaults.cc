#include "plan/core/defaults.h"

#include <fmt/format.h>

#include "model/annotations.h"
#include "model/defaults.h"
#include "model/kinds.h"
#include "plan/core/own_object.h"
#include "render/labels.h"

namespace helio::plan {
namespace {

constexpr const char* kKueueLabel = "kueue.x-k8s.io/queue-name";

/// A schedule's jobs get the defaults of their own day, and a cluster that was made for something has its.
bool takes_defaults(const ObjectMeta& meta, const Observed& observed) {
  if (meta.deleting || meta.annotations.contains(annotation::kDefaults) ||
      meta.ref.kind == model::kRayCronJob)
    return false;
  return meta.ref.kind != model::kRayCluster ||
         (model::find_kind(meta.controller.kind) == nullptr &&
          !meta.labels.contains(render::label::kOriginKind) &&
          std::ranges::none_of(observed.pods(meta.ref.ns, meta.ref.name),
                               [&](const PodView* pod) { return pod->belongs_to(meta); }));
}

/// Null for a scheduler that has no queues.
const char* queue_label(const std::string& scheduler) {
  if (scheduler == "volcano") return "volcano.sh/queue-name";
  if (scheduler == "yunikorn") return "yunikorn.apache.org/queue";
  if (scheduler == "kai-scheduler") return "kai.scheduler/queue";
  return scheduler.empty() ? kKueueLabel : nullptr;
}

/// Adds to `changes` what puts the object into the queue. Returns false if it is not to go there.
bool enqueue(JsonView object, const std::string& queue, const Settings& settings, Json& changes) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const JsonView spec = object["spec"];
  const char* label = queue_label(settings.render.batch_scheduler);
  if (queue.empty() || label == nullptr || meta.labels.contains(label) ||
      meta.ref.kind == model::kRayClusterPool || !spec["clusterSelector"].members().empty())
    return false;
  // Kueue's webhook does the same to an object that has the label from the start.
  if (label == std::string_view(kKueueLabel)) {
    const JsonView cluster =
        meta.ref.kind == model::kRayCluster
            ? spec
            : spec[meta.ref.kind == model::kRayJob ? "rayClusterSpec" : "rayClusterConfig"];
    // Kueue would start what its manifest suspends, and refuses an autoscaler unless the object is elastic.
    if (spec["suspend"].is_true() || cluster["suspend"].is_true() ||
        (cluster["enableInTreeAutoscaling"].is_true() &&
         lookup(meta.annotations, "kueue.x-k8s.io/elastic-job") != "true"))
      return false;
    if (meta.ref.kind == model::kRayJob) {
      if (spec["shutdownAfterJobFinishes"].boolean() == false || spec["deletionStrategy"].exists())
        return false;
      value_at(changes, {"spec", "shutdownAfterJobFinishes"}) = true;
    }
    Json& suspended = meta.ref.kind == model::kRayService ? value_at(changes, {"spec", "rayClusterConfig"})
                                                          : value_at(changes, {"spec"});
    value_at(suspended, {"suspend"}) = true;
  }
  value_at(changes, {"metadata", "labels", label}) = queue;
  return true;
}

}  // namespace

std::optional<Plan> take_defaults(JsonView object, const Inputs& inputs) {
  if (object["status"].exists()) return std::nullopt;
  const ObjectMeta meta = ObjectMeta::of(object);
  const ResourceView* source =
      inputs.observed.resource({"v1", "ConfigMap", meta.ref.ns, model::kDefaultsName});
  if (source == nullptr || !takes_defaults(meta, inputs.observed)) return std::nullopt;
  StringMap defaults = JsonView(parse_json(source->content))["data"].text_map();
  if (defaults.empty()) return std::nullopt;
  Plan plan;
  // Starting without them could leave a cluster open, or running for ever.
  if (const Problems problems = model::check_defaults(defaults); problems.has_errors()) {
    plan.events.push_back({true, kInvalidDefaults,
                           fmt::format("It waits, because ConfigMap {} has a mistake: {}",
                                       model::kDefaultsName, problems.summary())});
    plan.wake_at = inputs.now + kLookAgainAfter;
    return plan;
  }
  Patch patch = guarded_patch(meta, {"metadata", "annotations", annotation::kDefaults}, nullptr);
  if (!enqueue(object, std::string(trim(lookup(defaults, model::kDefaultQueue))), inputs.settings,
               patch.changes))
    defaults.erase(model::kDefaultQueue);
  // Kueue would resume a cluster that is suspended for being idle, so it would only restart again and again.
  if (meta.ref.kind == model::kRayCluster &&
      (meta.labels.contains(kKueueLabel) ||
       JsonView(patch.changes)["metadata"]["labels"][kKueueLabel].exists()))
    defaults.erase("idle-timeout");
  value_at(patch.changes, {"metadata", "annotations", annotation::kDefaults}) =
      to_json_text(to_json(defaults));
  // Once the spec has this field, the clean-up's delay would no longer be filled in.
  if (JsonView(patch.changes)["spec"]["shutdownAfterJobFinishes"].exists()) {
    Json recorded = object.json();
    value_at(recorded, {"metadata", "annotations", annotation::kDefaults}) = to_json_text(to_json(defaults));
    const Json completed = model::with_recorded_defaults(recorded).value_or(Json());
    copy_members(JsonView(completed)["spec"], {"ttlSecondsAfterFinished"}, value_at(patch.changes, {"spec"}));
  }
  plan.actions.push_back(
      {.request = std::move(patch),
       .subject = "Defaults",
       .event = Event{.reason = "AppliedDefaults",
                      .message = fmt::format("Took the defaults of ConfigMap {}", model::kDefaultsName)}});
  return plan;
}

}  // namespace helio::plan
