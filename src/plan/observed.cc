#include "plan/observed.h"

#include <limits>

#include "model/kinds.h"
#include "render/fingerprint.h"
#include "render/labels.h"

namespace helio::plan {
namespace {

namespace label = render::label;

std::optional<int32_t> index_in(JsonView text) {
  const int64_t index = parse_integer(text.text()).value_or(-1);
  if (index < 0 || index > std::numeric_limits<int32_t>::max()) return std::nullopt;
  return static_cast<int32_t>(index);
}

PodView::Phase phase_of(JsonView pod) {
  const std::string phase = pod["status"]["phase"].text();
  if (phase == "Failed" || phase == "Succeeded") return PodView::Phase::kEnded;
  if (phase != "Running") return PodView::Phase::kPending;
  const JsonView ray =
      pod["status"]["containerStatuses"].item_with("name", pod["spec"]["containers"][0]["name"].text());
  const bool stays_ended = pod["spec"]["restartPolicy"].text() == "Never";
  return stays_ended && ray["state"]["terminated"].exists() ? PodView::Phase::kEnded
                                                            : PodView::Phase::kRunning;
}

Time time_in(JsonView text) { return parse_time(text.text()).value_or(Time()); }

void read_annotations(JsonView annotations, PodView& view) {
  view.template_hash = annotations[render::kTemplateHash].text();
  if (annotations[render::kHashVersion].text() == render::kOwnHashVersion) {
    view.recreate_hash = annotations[render::kRecreateHash].text();
  }
  view.drain_until = parse_time(annotations[kDrainUntil].text());
}

void read_head(JsonView pod, PodView& view) {
  if (!view.ready) view.readiness = readiness_of(pod);
  for (const char* key : {label::kAppName, label::kCreatedBy, label::kIdentifier})
    view.selected_by[key] = pod["metadata"]["labels"][key].text();
  if (pod["spec"]["containers"].item_with("name", "autoscaler").exists())
    view.autoscaler_account = pod["spec"]["serviceAccountName"].text_or("default");
}

std::string content_of(JsonView object) {
  Json content;
  for (const std::string_view field : {"labels", "annotations"}) {
    value_at(content, {"metadata", field}) = object["metadata"][field].json();
  }
  for (const std::string_view field : {"spec", "rules", "subjects", "roleRef"}) {
    if (object[field].exists()) value_at(content, {field}) = object[field].json();
  }
  return to_json_text(content);
}

void read_service(JsonView spec, Companion& view) {
  view.cluster_ip = spec["clusterIP"].text();
  view.leads_to_head = spec["selector"][label::kNodeType].text() == "head";
  view.selected_cluster = spec["selector"][label::kCluster].text();
  for (const JsonView port : spec["ports"].items()) {
    const JsonView target = port[port["nodePort"].exists() ? "nodePort" : "targetPort"];
    if (target.exists()) view.endpoints[port["name"].text()] = target.text_or(to_json_text(target.json()));
  }
}

void read_job(JsonView status, Companion& view) {
  for (const JsonView condition : status["conditions"].items()) {
    const std::string type = condition["type"].text();
    if (condition["status"].text() != "True" || (type != "Complete" && type != "Failed")) continue;
    view.ended_at = time_in(condition["lastTransitionTime"]);
    if (type == "Failed") view.failure = condition["message"].text_or(condition["reason"].text_or("Failed"));
  }
}

}  // namespace

PodView PodView::of(JsonView pod) {
  const JsonView metadata = pod["metadata"];
  const JsonView labels = metadata["labels"];
  const JsonView ready = pod["status"]["conditions"].item_with("type", "Ready");
  const Controller controller = Controller::of(pod);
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
  view.phase = phase_of(pod);
  view.ready = view.phase == Phase::kRunning && ready["status"].text() == "True";
  view.deleting = metadata["deletionTimestamp"].exists();
  view.created_at = time_in(metadata["creationTimestamp"]);
  view.gone_by = time_in(metadata["deletionTimestamp"]);
  if (view.is_head) read_head(pod, view);
  read_annotations(metadata["annotations"], view);
  if (!view.ready) view.trouble = trouble_of(pod);
  return view;
}

bool PodView::belongs_to(const ObjectMeta& owner) const {
  return cluster_uid.empty() || cluster_uid == owner.ref.uid;
}

Companion Companion::of(JsonView object) {
  Companion view;
  view.ref = ObjectRef::of(object);
  view.controller = Controller::of(object);
  view.deleting = object["metadata"]["deletionTimestamp"].exists();
  view.created_at = time_in(object["metadata"]["creationTimestamp"]);
  if (view.ref.kind != "Secret" && view.ref.kind != "Job") view.content = content_of(object);
  if (view.ref.kind == "Service") read_service(object["spec"], view);
  if (view.ref.kind == "Job") read_job(object["status"], view);
  return view;
}

bool Companion::belongs_to(const ObjectMeta& owner) const {
  return controller.uid.empty() ? !is_stranger : controller.uid == owner.ref.uid;
}

}  // namespace helio::plan
