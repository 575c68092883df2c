// One live object. It is read with the viewer's own credentials, and not from the fleet.

#include <algorithm>

#include "base/formats/yaml_writer.h"
#include "console/views/views.h"
#include "inspect/causes.h"
#include "inspect/listing.h"
#include "inspect/report.h"
#include "inspect/suspension.h"
#include "model/annotations.h"
#include "model/cluster/cluster.h"
#include "model/kinds.h"
#include "model/service/status.h"
#include "plan/core/observed.h"
#include "preview/fields.h"
#include "remote/objects.h"
#include "remote/reports/evidence.h"

namespace helio::console {
namespace {

using inspect::Evidence;

constexpr size_t kMostEvents = 200;
constexpr size_t kTicksShown = 5;

Json pod_json(JsonView pod, const plan::PodView& view) {
  const std::string other = view.is_head ? "head" : "submitter";
  return JsonObject{{"name", view.name},
                    {"group", view.is_worker ? view.group : other},
                    {"state", inspect::pod_state(pod)},
                    {"node", view.node},
                    {"restarts", inspect::restarts_of(pod)},
                    {"createdAt", format_time(view.created_at)},
                    {"cpus", view.asked.cpus},
                    {"memory", view.asked.memory},
                    {"gpus", view.asked.gpus}};
}

Json cluster_json(JsonView stored, const std::vector<Json>& pods) {
  const auto cluster = model::RayCluster::from(stored);
  Json json = JsonObject{
      {"name", cluster.meta.ref.name}, {"isAutoscaled", cluster.spec.autoscaling}, {"pods", JsonArray()}};
  std::map<std::pair<bool, std::string>, int64_t> ready;
  for (const JsonView pod : pods) {
    const plan::PodView view = plan::PodView::of(pod);
    array_at(json, {"pods"}).push_back(pod_json(pod, view));
    if (inspect::pod_state(pod) == "Ready") ++ready[{view.is_head, view.is_head ? "" : view.group}];
  }
  std::ranges::stable_sort(array_at(json, {"pods"}), {}, [](JsonView pod) {
    return std::pair(pod["state"].text() == "Ready", pod["group"].text() != "head");
  });
  for (const model::GroupSpec* group : cluster.spec.groups()) {
    const bool is_bounded = group->max_replicas < std::numeric_limits<int32_t>::max();
    array_at(json, {"groups"})
        .emplace_back(JsonObject{{"name", group->name},
                                 {"isHead", group->is_head},
                                 {"image", group->ray_container()["image"].text()},
                                 {"replicas", group->replicas},
                                 {"min", group->min_replicas},
                                 {"max", is_bounded ? Json(group->max_replicas) : Json()},
                                 {"wanted", cluster.spec.suspended ? 0 : group->desired_pods()},
                                 {"ready", ready[{group->is_head, group->is_head ? "" : group->name}]}});
  }
  const model::Condition* current = cluster.status.conditions.find(model::kUpToDate);
  if (current != nullptr && current->status == "False") value_at(json, {"rollout"}) = current->message;
  return json;
}

/// The one in use comes first. During an upgrade the evidence is about the other.
Task<JsonArray> clusters_json(kube::Client& client, const Evidence& evidence) {
  const std::string ns = ObjectRef::of(evidence.object).ns;
  JsonArray clusters;
  if (evidence.cluster.is_null()) co_return clusters;
  for (const std::string& name : remote::cluster_names_of(evidence.object)) {
    if (name == ObjectRef::of(evidence.cluster).name) {
      clusters.push_back(cluster_json(evidence.cluster, evidence.pods));
      continue;
    }
    const std::optional<Json> other = co_await client.get(remote::ray_ref(model::kRayCluster, ns, name));
    if (!other) continue;
    const Evidence its_own = co_await remote::gather_evidence(client, *other, remote::WhichPods::kAll);
    clusters.push_back(cluster_json(*other, its_own.pods));
  }
  co_return clusters;
}

JsonArray events_json(const Evidence& evidence) {
  std::vector<JsonView> events(evidence.events.begin(), evidence.events.end());
  std::ranges::reverse(events);
  std::ranges::stable_sort(events, std::greater(), inspect::last_seen);
  events.resize(std::min(events.size(), kMostEvents));
  JsonArray items;
  for (const JsonView event : events)
    items.emplace_back(JsonObject{
        {"at", format_time(inspect::last_seen(event))},
        {"isWarning", event["type"].text() == "Warning"},
        {"reason", event["reason"].text()},
        {"subject", event["involvedObject"]["kind"].text() + " " + event["involvedObject"]["name"].text()},
        {"message", event["message"].text()}});
  return items;
}

void add_serving(JsonView service, Json& json) {
  const auto status = model::ServiceStatus::from(service["status"]);
  const auto state_json = [](const std::string& name, const model::ServeState& state) {
    return JsonObject{{"name", name}, {"status", state.status}, {"message", inspect::gist(state.message)}};
  };
  JsonArray& all = array_at(json, {"serving"});
  for (const auto& [role, serving] :
       {std::pair("active", &status.active), std::pair("pending", &status.pending)}) {
    if (serving->cluster_name.empty()) continue;
    JsonArray applications;
    for (const auto& [name, application] : serving->applications) {
      JsonArray& deployments =
          array_at(applications.emplace_back(state_json(name, application.state)), {"deployments"});
      for (const auto& [deployment, state] : application.deployments)
        deployments.emplace_back(state_json(deployment, state));
    }
    all.emplace_back(JsonObject{{"role", role},
                                {"cluster", serving->cluster_name},
                                {"traffic", serving->traffic.value_or(serving == &status.active ? 100 : 0)},
                                {"applications", std::move(applications)}});
  }
  for (const std::string_view type : {model::kUpgradeInProgress, model::kRollbackInProgress}) {
    if (status.conditions.is_true(type)) value_at(json, {"upgrade"}) = status.conditions.find(type)->message;
  }
}

/// The actions that fit the object's state, each with the rights that it needs.
std::map<std::string, Rights> actions_on(const Evidence& evidence, const Row& row) {
  const JsonView object = evidence.object;
  std::map<std::string, Rights> actions;
  if (ObjectMeta::of(object).deleting) return actions;
  actions["delete"] = {Right::to("delete", row.kind)};
  if (row.ended_at) return actions;
  // The owner of such a cluster would undo an edit, or replace the cluster.
  const bool is_managed = row.kind == model::kRayCluster && !row.parent.name.empty();
  if (!is_managed) actions["edit"] = {Right::to("update", row.kind), Right::to("patch", row.kind)};
  if (!JsonView(evidence.cluster)["spec"]["workerGroupSpecs"].items().empty() &&
      row.parent.kind != model::kRayClusterPool)
    actions["scale"] = {Right::to("update", model::kRayCluster)};
  if (row.kind == model::kRayJob && is_one_of(object["status"]["jobStatus"].text(), {"PENDING", "RUNNING"}))
    actions["stop"] = rights_to_forward();
  const bool suspends = !model::is_suspended(object["spec"]);
  if ((!is_managed || !suspends) && inspect::why_not_switched(object, suspends, "").empty())
    actions[suspends ? "suspend" : "resume"] = {Right::to("patch", row.kind)};
  return actions;
}

Task<Evidence> evidence_for(Call& call) {
  Json object = co_await remote::fetch(call.viewer->client(), call.object_ref());
  co_return co_await remote::gather_evidence(call.viewer->client(), std::move(object),
                                             remote::WhichPods::kAll);
}

}  // namespace

Task<Json> show_object(Call& call) {
  const Evidence evidence = co_await evidence_for(call);
  const Row row = Row::of(evidence);
  Json json =
      JsonObject{{"row", row.to_json()},
                 {"report", inspect::report(evidence)},
                 {"runUid", row.run_uid},
                 {"manifest", to_yaml_text(std::vector<Json>(1, preview::editable_part(evidence.object)))},
                 {"events", events_json(evidence)},
                 {"actions", JsonArray()}};
  JsonArray clusters = co_await clusters_json(call.viewer->client(), evidence);
  const bool has_head = !clusters.empty() && JsonView(clusters.front())["groups"][0]["ready"].integer() > 0;
  value_at(json, {"clusters"}) = std::move(clusters);
  for (const auto& [action, rights] : actions_on(evidence, row)) {
    const bool is_allowed = co_await call.viewer->may_all(rights, row.ns);
    if (is_allowed) array_at(json, {"actions"}).emplace_back(action);
  }
  const bool may_forward = co_await call.viewer->may_all(rights_to_forward(), row.ns);
  value_at(json, {"hasDashboard"}) = has_head && may_forward;
  value_at(json, {"holdsOutputs"}) =
      has_head && row.kind == model::kRayJob && JsonView(evidence.object)["status"]["jobStatus"].exists() &&
      ObjectMeta::of(evidence.object).annotations.contains(annotation::kKeepOutputs);
  if (row.kind == model::kRayService) add_serving(evidence.object, json);
  if (row.kind == model::kRayCronJob) {
    JsonArray& ticks = array_at(json, {"ticks"});
    for (const Time tick : next_ticks(evidence.object, evidence.now, kTicksShown))
      ticks.emplace_back(format_time(tick));
    value_at(json, {"timeZone"}) =
        JsonView(evidence.object)["spec"]["timeZone"].text_or("The operator's, taken to be UTC");
  }
  co_return json;
}

Task<Json> explain_object(Call& call) {
  Evidence evidence = co_await evidence_for(call);
  co_await remote::ask_ray(call.viewer->client(), evidence, call.site.setup.environment);
  co_return inspect::report(evidence);
}

}  // namespace helio::console
