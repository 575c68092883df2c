#include "plan/core/observed.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "layout/service_names.h"
#include "model/annotations.h"
#include "model/conditions.h"
#include "model/defaults.h"
#include "model/kinds.h"
#include "plan/core/stored_groups.h"
#include "render/job/job.h"
#include "render/labels.h"
#include "render/pod/auth.h"
#include "render/pod/autoscaler.h"
#include "render/pod/fingerprint.h"
#include "render/pod/pod.h"
#include "render/pod/tls.h"
#include "render/pod/tpu.h"
#include "render/rocksdb.h"

namespace helio::plan {
namespace {

namespace label = render::label;

std::optional<int32_t> index_in(JsonView text) {
  const int64_t index = parse_integer(text.text()).value_or(-1);
  if (index < 0 || index > std::numeric_limits<int32_t>::max()) return std::nullopt;
  return static_cast<int32_t>(index);
}

/// `ending` is the `terminated` state of the Ray container.
PodView::Phase phase_of(JsonView pod, JsonView ending) {
  const std::string phase = pod["status"]["phase"].text();
  if (phase == "Failed" || phase == "Succeeded") return PodView::Phase::kEnded;
  if (phase != "Running") return PodView::Phase::kPending;
  const std::string policy = pod["spec"]["restartPolicy"].text();
  const bool stays_ended = policy == "Never" || (policy == "OnFailure" && ending["exitCode"].integer() == 0);
  return stays_ended && ending.exists() ? PodView::Phase::kEnded : PodView::Phase::kRunning;
}

JsonView ending_of(JsonView container, JsonView pod) {
  return pod["status"]["containerStatuses"].item_with("name",
                                                      container["name"].text())["state"]["terminated"];
}

void read_ray_container(JsonView pod, PodView& view) {
  const JsonView ray = render::ray_container_of(pod);
  const JsonView ending = ending_of(ray, pod);
  view.phase = phase_of(pod, ending);
  view.has_succeeded = ending["exitCode"].integer() == 0;
  view.uses_tokens = render::is_told_to_use_tokens(ray);
  if (view.is_head) view.as_head.edit().auth = render::auth_settings_of(ray, pod["spec"]);
}

void read_annotations(JsonView annotations, PodView& view) {
  view.template_hash = annotations[annotation::kTemplateHash].text();
  view.may_submit = annotations[annotation::kMaySubmit].exists();
  view.drain_until = parse_time(annotations[annotation::kDrainUntil].text());
  view.notice = annotations[annotation::kNotice].text();
  view.is_surplus = annotations[annotation::kSurplus].exists();
  if (const std::string closed = annotations[annotation::kConnectionsClosed].text(); !closed.empty())
    view.closed = closed == "cluster" ? PodView::Closed::kCluster : PodView::Closed::kPod;
  for (size_t i = 0; i < kPins.size(); ++i) {
    if (const JsonView value = annotations[kPins.at(i).first]; value.exists())
      view.pins.at(i) = value.text() == kPins.at(i).second ? PodView::Pin::kSet : PodView::Pin::kOtherValue;
  }
  if (auto [group, made_from] = cut_at('=', annotations[annotation::kStandsIn].text()); !made_from.empty()) {
    view.group = std::move(group);
    view.made_from = std::move(made_from);
  }
}

void read_placement(JsonView pod, PodView& view) {
  const JsonView conditions = pod["status"]["conditions"];
  view.node = pod["spec"]["nodeName"].text();
  // Any other Pod has come to such a node only after its taint was withdrawn.
  const bool tolerates_all = std::ranges::any_of(pod["spec"]["tolerations"].items(), [](JsonView one) {
    return one["key"].text().empty() && one["effect"].text() != "NoExecute";
  });
  const JsonView affinity = tolerates_all ? pod["spec"]["affinity"]["nodeAffinity"] : JsonView();
  for (const JsonView term : affinity["preferredDuringSchedulingIgnoredDuringExecution"].items()) {
    for (const JsonView field : term["preference"]["matchFields"].items())
      view.is_on_avoided_node |=
          field["operator"].text() == "NotIn" && field["values"].texts() == Strings{view.node};
  }
  render::Amounts amounts;
  render::add_requests(pod, 1, amounts);
  view.asked = render::totals_of(amounts);
  view.is_evicted =
      view.deleting && conditions.item_with("type", "DisruptionTarget")["status"].text() == "True";
  const JsonView scheduled = conditions.item_with("type", "PodScheduled");
  if (view.node.empty() && scheduled["reason"].text() == "Unschedulable")
    view.unschedulable = Unschedulable{std::max(view.created_at, time_in(scheduled["lastTransitionTime"])),
                                       pod["metadata"]["resourceVersion"].text()};
}

/// Once the submitter sidecar ends, Kubernetes never marks the Pod ready, so only the other containers count.
void read_submitter(JsonView pod, PodView& view) {
  const JsonView containers = pod["status"]["containerStatuses"];
  const JsonView ending = containers.item_with("name", render::kSubmitterContainer)["state"]["terminated"];
  if (!ending.exists()) return;
  const int64_t code = ending["exitCode"].integer().value_or(0);
  view.as_head.edit().submitter = {
      time_in(ending["finishedAt"]),
      code == 0 ? "" : fmt::format("it exited with code {} ({})", code, ending["reason"].text())};
  view.ready =
      view.phase == PodView::Phase::kRunning && std::ranges::all_of(containers.items(), [](JsonView one) {
        return one["ready"].is_true() || one["name"].text() == render::kSubmitterContainer;
      });
}

void read_head(JsonView pod, PodView& view) {
  read_submitter(pod, view);
  HeadView& head = view.as_head.edit();
  const JsonView annotations = pod["metadata"]["annotations"];
  if (annotations[render::kHashVersion].text() == render::kOwnHashVersion)
    head.recreate_hash = annotations[render::kRecreateHash].text();
  head.is_fault_tolerant = annotations[model::kFaultToleranceEnabled].text() == "true";
  head.serve_config_hash = annotations[annotation::kServeConfigHash].text();
  if (!view.ready) head.readiness = readiness_of(pod);
  for (const char* key : label::kOverridable) head.selected_by[key] = pod["metadata"]["labels"][key].text();
  head.account = pod["spec"]["serviceAccountName"].text_or("default");
  const JsonView autoscaler = pod["spec"]["containers"].item_with("name", "autoscaler");
  if (!autoscaler.exists()) return;
  head.autoscaler_account = head.account;
  head.limits_launches = !autoscaler["env"].item_with("name", render::kLaunchLimit).exists();
}

/// A Pod without a host index label was numbered by Google's TPU webhook. Its numbers are read from the Pod,
/// so that a new Pod does not repeat them.
void read_tpu(JsonView pod, const model::TpuRequest& request, PodView& view) {
  const std::optional<render::TpuPlace> place =
      view.host_index ? std::nullopt : render::told_tpu_place(pod, request);
  if (place) view.replica_index = static_cast<int32_t>(place->slice);
  if (place && request.hosts() > 1) {
    view.host_index = static_cast<int32_t>(place->host);
    view.replica_name = fmt::format("{}-{}", view.group, place->slice);
  }
  view.has_host_name = pod["spec"]["subdomain"].text() == view.cluster + layout::kHeadlessServiceSuffix;
  view.is_tpu_slice_host = view.host_index.has_value();
  view.was_rewritten = render::has_lost_tpu_identity(pod);
}

std::string snug_text(const Json& value) {
  std::string text = to_json_text(value);
  text.shrink_to_fit();
  return text;
}

std::string content_of(JsonView object) {
  Json content;
  for (const std::string_view field : {"labels", "annotations"}) {
    value_at(content, {"metadata", field}) = object["metadata"][field].json();
  }
  if (object["kind"].text() == render::kClaim)
    copy_members(object["metadata"], {"ownerReferences"}, value_at(content, {"metadata"}));
  copy_members(object, {"spec", "rules", "subjects", "roleRef", "data"}, content);
  return snug_text(content);
}

void read_service(JsonView spec, ResourceView& view) {
  view.cluster_ip = spec["clusterIP"].text();
  view.leads_to_head = spec["selector"][label::kNodeType].text() == "head";
  view.selected_cluster = spec["selector"][label::kCluster].text();
  for (const JsonView port : spec["ports"].items()) {
    const JsonView target = port[port["nodePort"].exists() ? "nodePort" : "targetPort"];
    if (target.exists()) view.endpoints[port["name"].text()] = target.text_or(to_json_text(target.json()));
  }
}

void read_job(JsonView job, ResourceView& view) {
  const JsonView variables = render::submitter_container_of(job["spec"]["template"])["env"];
  for (const char* count : {"active", "terminating", "succeeded"})
    view.has_started = view.has_started || job["status"][count].integer() > 0;
  view.intended_session = variables.item_with("name", render::kIntendedSession)["value"].text();
  for (const JsonView condition : job["status"]["conditions"].items()) {
    const std::string type = condition["type"].text();
    if (condition["status"].text() != "True" || (type != "Complete" && type != "Failed")) continue;
    view.ending = {
        time_in(condition["lastTransitionTime"]),
        type == "Failed" ? condition["message"].text_or(condition["reason"].text_or("Failed")) : ""};
  }
}

/// An injected proxy may run on for ever, so only the submitter's own container counts.
void read_submitter_pod(JsonView pod, ResourceView& view) {
  const JsonView ending = ending_of(render::submitter_container_of(pod), pod);
  const std::string phase = pod["status"]["phase"].text_or("Pending");
  const std::optional<int64_t> code = ending["exitCode"].integer();
  // The Job retries only once the whole Pod has failed, which a running sidecar prevents.
  const bool is_last_try = phase == "Running" && pod["spec"]["containers"].items().size() > 1 &&
                           pod["spec"]["restartPolicy"].text() == "Never" &&
                           !pod["metadata"]["deletionTimestamp"].exists() &&
                           !death_of(pod, false).value_or(Death()).is_disruption;
  if (code == 0 || (code && is_last_try)) {
    view.ending = {time_in(ending["finishedAt"]),
                   code == 0 ? "" : fmt::format("its container exited with code {}", *code)};
  }
  view.has_started = phase != "Pending";
  view.has_failed = phase == "Failed";
  if (!view.has_started) view.trouble = trouble_of(pod);
}

bool is_in_effect(JsonView object) {
  const auto holds = [&](JsonView status, std::string_view type) {
    const JsonView condition = status["conditions"].item_with("type", type);
    const auto seen = condition["observedGeneration"].integer();
    return condition["status"].text() == "True" &&
           (!seen || seen == object["metadata"]["generation"].integer());
  };
  const JsonView status = object["status"];
  return (holds(status, "Accepted") && holds(status, "Programmed")) ||
         std::ranges::any_of(status["parents"].items(), [&](JsonView parent) {
           return holds(parent, "Accepted") && holds(parent, "ResolvedRefs");
         });
}

Trouble trouble_of_route(JsonView route) {
  const JsonView gateway = route["spec"]["parentRefs"][0];
  const std::string name = fmt::format("Gateway {}/{}", gateway["namespace"].text(), gateway["name"].text());
  for (const JsonView parent : route["status"]["parents"].items()) {
    const JsonView named = parent["parentRef"];
    if (named["name"].text() != gateway["name"].text() ||
        named["namespace"].text_or(route["metadata"]["namespace"].text()) != gateway["namespace"].text())
      continue;
    const JsonView accepted = parent["conditions"].item_with("type", "Accepted");
    if (accepted["status"].text() != "False") return {};
    return {"RouteNotAccepted", fmt::format("{} does not accept the HTTPRoute: {}", name,
                                            accepted["message"].text_or(accepted["reason"].text()))};
  }
  return {"FailedToGetGateway", name + " does not exist, or no controller runs it"};
}

/// The groups whose `replicas` an entry of `managedFields` owns. One that was written under a CRD with an
/// atomic list, such as KubeRay's up to v1.7, owns all.
JsonArray groups_scaled_by(JsonView write, JsonView groups) {
  const JsonView owned = write["fieldsV1"]["f:spec"]["f:workerGroupSpecs"];
  JsonArray names;
  for (const JsonView group : (owned.exists() ? groups : JsonView()).items()) {
    const std::string key = "k:" + to_json_text(JsonObject{{"groupName", group["groupName"].text()}});
    if (owned.members().empty() || owned[key]["f:replicas"].exists())
      names.push_back(group["groupName"].json());
  }
  return names;
}

}  // namespace

Json stored_worker_groups(JsonView cluster) {
  return (cluster[kStoredGroups].exists() ? cluster[kStoredGroups] : cluster["spec"]["workerGroupSpecs"])
      .json();
}

StoredObject StoredObject::of(JsonView object) {
  const std::optional<Json> completed = model::with_recorded_defaults(object);
  Json rest = completed ? *completed : object.json();
  rest.as_object().erase("status");
  if (const JsonView groups = object["spec"]["workerGroupSpecs"]; completed && groups.exists())
    value_at(rest, {kStoredGroups}) = groups.json();
  for (const char* unread : {"managedFields", "resourceVersion"})
    object_at(rest, {"metadata"}).stable_erase(unread);
  for (const JsonView write : object["metadata"]["managedFields"].items()) {
    if (!object["spec"]["enableInTreeAutoscaling"].is_true()) break;
    Json kept = JsonObject{{"groups", groups_scaled_by(write, object["spec"]["workerGroupSpecs"])}};
    copy_members(write, {"manager", "operation"}, kept);
    if (JsonView(kept)["groups"][0].exists())
      array_at(rest, {"metadata", "managedFields"}).push_back(std::move(kept));
  }
  const JsonView labels = object["metadata"]["labels"];
  return {.kind = object["kind"].text(),
          .name = object["metadata"]["name"].text(),
          .uid = object["metadata"]["uid"].text(),
          .controller = ControllerRef::of(object),
          .origin = {labels[label::kOriginKind].text(), labels[label::kOriginName].text(), ""},
          .deleting = object["metadata"]["deletionTimestamp"].exists(),
          .without_status = snug_text(rest),
          .status = model::has_status(object) ? snug_text(object["status"].json()) : "null",
          .resource_version = object["metadata"]["resourceVersion"].text()};
}

Json StoredObject::parse() const {
  Json object = parse_transient_json(without_status);
  value_at(object, {"metadata", "resourceVersion"}) = resource_version;
  value_at(object, {"status"}) = parse_transient_json(status);
  return object;
}

PodView PodView::of(JsonView pod) {
  const JsonView metadata = pod["metadata"];
  const JsonView labels = metadata["labels"];
  const JsonView ready = pod["status"]["conditions"].item_with("type", "Ready");
  const ControllerRef controller = ControllerRef::of(pod);
  PodView view;
  view.name = metadata["name"].text();
  view.uid = metadata["uid"].text();
  view.cluster = labels[label::kCluster].text();
  if (controller.kind == model::kRayCluster) view.cluster_uid = controller.uid;
  view.group = labels[label::kGroup].text();
  view.replica_name = labels[label::kReplicaName].text();
  view.replica_index = index_in(labels[label::kReplicaIndex]);
  view.host_index = index_in(labels[label::kHostIndex]);
  view.is_head = labels[label::kNodeType].text() == "head";
  view.is_worker = labels[label::kNodeType].text() == "worker";
  view.ip = pod["status"]["podIP"].text();
  read_ray_container(pod, view);
  view.ready = view.phase == Phase::kRunning && ready["status"].text() == "True";
  view.deleting = metadata["deletionTimestamp"].exists();
  view.is_half_deleted = view.deleting && metadata["deletionGracePeriodSeconds"].integer() == 0 &&
                         metadata["finalizers"].items().empty() && !pod["spec"]["nodeName"].exists();
  view.created_at = time_in(metadata["creationTimestamp"]);
  view.gone_by = time_in(metadata["deletionTimestamp"]);
  if (view.is_head) read_head(pod, view);
  if (const auto request = model::TpuRequest::of(pod["spec"]); request && view.is_worker)
    read_tpu(pod, *request, view);
  read_annotations(metadata["annotations"], view);
  read_placement(pod, view);
  view.tls = render::tls_source_of(pod["spec"]);
  view.awaits_node_labels = pod["spec"]["volumes"].item_with("name", render::kNodeLabelsVolume).exists() &&
                            !metadata["annotations"][annotation::kNodeLabels].exists();
  view.is_held = labels[label::kHold].text() == "true";
  view.takes_requests = labels[label::kServe].text() == "true";
  if (!view.ready) view.trouble = trouble_of(pod);
  view.death = death_of(pod, view.is_head).value_or(Death());
  return view;
}

bool PodView::belongs_to(const ObjectMeta& owner) const {
  return cluster_uid.empty() || cluster_uid == owner.ref.uid;
}

ResourceView ResourceView::of(JsonView object) {
  ResourceView view;
  view.ref = ObjectRef::of(object);
  view.controller = ControllerRef::of(object);
  view.deleting = object["metadata"]["deletionTimestamp"].exists();
  view.created_at = time_in(object["metadata"]["creationTimestamp"]);
  if (view.ref.kind != "Secret" && view.ref.kind != "Job" && view.ref.kind != "Pod")
    view.content = content_of(object);
  if (view.ref.kind == "Service") read_service(object["spec"], view);
  if (view.ref.kind == "Gateway" || view.ref.kind == "HTTPRoute")
    view.is_in_effect = plan::is_in_effect(object);
  if (view.ref.kind == "HTTPRoute") view.trouble = trouble_of_route(object);
  view.has_tls_key = view.ref.kind == "Secret" && !object["data"]["tls.key"].text().empty();
  if (view.ref.kind == "Job") read_job(object, view);
  if (view.ref.kind == "Pod") read_submitter_pod(object, view);
  if (view.ref.kind == "Secret")
    view.lacks_token = !object["data"][render::kAuthTokenKey].exists() &&
                       !object["stringData"][render::kAuthTokenKey].exists();
  return view;
}

bool ResourceView::belongs_to(const ObjectMeta& owner) const {
  return controller.uid.empty() ? !is_foreign : controller.uid == owner.ref.uid;
}

}  // namespace helio::plan
