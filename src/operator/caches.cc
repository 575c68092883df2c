#include "operator/caches.h"

#include <algorithm>

#include "model/job_status.h"
#include "model/kinds.h"
#include "render/ingress.h"
#include "render/labels.h"

namespace helio::op {
namespace {

namespace label = render::label;

/// Only labelled objects are watched, so the rest of a Kubernetes cluster costs nothing. KubeRay's Services
/// and Jobs have no label in common, which is why there are several watches of them.
std::vector<kube::Selection> companion_selections(const std::string& ns) {
  constexpr const char* kRbac = "rbac.authorization.k8s.io/v1";
  return {{"v1", "Service", ns, label::kNodeType},
          {"v1", "Service", ns, label::kHeadlessService},
          {"v1", "Service", ns, label::kServe},
          {"batch/v1", "Job", ns, label::kOriginKind},
          {"v1", "Secret", ns, label::kCluster},
          {"v1", "ServiceAccount", ns, label::kCluster},
          {kRbac, "Role", ns, label::kCluster},
          {kRbac, "RoleBinding", ns, label::kCluster},
          {"batch/v1", "Job", ns, label::kCluster},
          {std::string(render::kIngressApiVersion), "Ingress", ns, label::kCluster}};
}

ObjectRef without_uid(ObjectRef ref) {
  ref.uid.clear();
  return ref;
}

}  // namespace

StoredObject StoredObject::of(JsonView object) {
  Json rest = object.json();
  rest.as_object().erase("status");
  for (const char* unread : {"managedFields", "resourceVersion"})
    object_at(rest, {"metadata"}).stable_erase(unread);
  return {.kind = object["kind"].text(),
          .name = object["metadata"]["name"].text(),
          .without_status = to_json_text(rest),
          .status = to_json_text(object["status"].json()),
          .resource_version = object["metadata"]["resourceVersion"].text()};
}

Json StoredObject::parse() const {
  Json object = parse_json(without_status);
  value_at(object, {"metadata", "resourceVersion"}) = resource_version;
  value_at(object, {"status"}) = parse_json(status);
  return object;
}

bool StoredObject::operator==(const StoredObject& other) const {
  return without_status == other.without_status && status == other.status;
}

Caches::Caches(const Strings& namespaces, Wake wake) : wake_(std::move(wake)) {
  for (const auto& ns : namespaces.empty() ? Strings{""} : namespaces) {
    if (!scopes_.contains(ns)) add_scope(ns);
  }
}

void Caches::add_scope(const std::string& ns) {
  const auto on_stored = std::bind_front(&Caches::on_stored_change, this);
  const auto on_pod = [this](const std::string& in, const plan::PodView* before, const plan::PodView* after) {
    on_pod_change(in, before);
    on_pod_change(in, after);
  };
  const auto cluster_of_job = [](JsonView job) { return job["status"]["rayClusterName"].text(); };
  const auto cluster_of_pod = [](JsonView pod) { return pod["metadata"]["labels"][label::kCluster].text(); };

  Scope& added =
      scopes_
          .emplace(ns, Scope{.clusters = kube::Store<StoredObject>({StoredObject::of, nullptr, on_stored}),
                             .jobs = kube::Store<StoredObject>({StoredObject::of, cluster_of_job, on_stored}),
                             .pods = kube::Store<plan::PodView>({plan::PodView::of, cluster_of_pod, on_pod})})
          .first->second;
  const std::string ray_version(model::kRayApiVersion);
  feeds_.push_back({{ray_version, std::string(model::kRayCluster), ns}, &added.clusters});
  feeds_.push_back({{ray_version, std::string(model::kRayJob), ns}, &added.jobs});
  feeds_.push_back({{"v1", "Pod", ns, label::kCluster}, &added.pods});
  for (const kube::Selection& selection : companion_selections(ns)) add_companions(selection);
}

void Caches::add_companions(const kube::Selection& selection) {
  const auto on_change = [this](const std::string& ns, const plan::Companion* before,
                                const plan::Companion* after) {
    on_companion_change(ns, before);
    on_companion_change(ns, after);
  };
  const auto owner_of = [](JsonView object) { return Controller::of(object).uid; };
  auto& companions = scopes_.at(selection.ns).companions;
  companions.emplace_back(selection.kind,
                          kube::Store<plan::Companion>({plan::Companion::of, owner_of, on_change}));
  feeds_.push_back({selection, &companions.back().second});
}

void Caches::add_routes() {
  for (const auto& [ns, unused] : scopes_)
    add_companions({std::string(render::kRouteApiVersion), "Route", ns, label::kCluster});
}

const Caches::Scope& Caches::scope(const std::string& ns) const {
  return scopes_.at(scopes_.contains("") ? "" : ns);
}

void Caches::wake_jobs_on(const std::string& ns, const std::string& cluster) const {
  for (const StoredObject* job : scope(ns).jobs.indexed(ns, cluster))
    wake_({job->kind, ns, job->name}, false);
}

void Caches::on_stored_change(const std::string& ns, const StoredObject* before,
                              const StoredObject* after) const {
  const StoredObject& object = after != nullptr ? *after : *before;
  wake_({object.kind, ns, object.name},
        before != nullptr && after != nullptr && before->without_status == after->without_status);
  if (object.kind == model::kRayCluster) {
    wake_jobs_on(ns, object.name);
  } else if (contains(object.without_status, "clusterSelector")) {
    // The cluster may have an idle timeout.
    wake_(
        {std::string(model::kRayCluster), ns, model::JobStatus::from(parse_json(object.status)).cluster_name},
        true);
  }
}

void Caches::on_pod_change(const std::string& ns, const plan::PodView* pod) const {
  if (pod == nullptr) return;
  wake_({std::string(model::kRayCluster), ns, pod->cluster}, false);
  if (pod->is_head) wake_jobs_on(ns, pod->cluster);
}

void Caches::on_companion_change(const std::string& ns, const plan::Companion* companion) const {
  if (companion == nullptr) return;
  const Controller& controller = companion->controller;
  if (controller.kind == model::kRayCluster || controller.kind == model::kRayJob) {
    wake_({controller.kind, ns, controller.name}, false);
  }
  // A submitter has its job's name, with or without an owner.
  if (companion->ref.kind == "Job") wake_({std::string(model::kRayJob), ns, companion->ref.name}, false);
}

bool Caches::selects(const kube::Selection& selection, JsonView object) {
  const JsonView metadata = object["metadata"];
  return object["kind"].text() == selection.kind &&
         (selection.ns.empty() || selection.ns == metadata["namespace"].text()) &&
         (selection.labels.empty() || metadata["labels"][selection.labels].exists());
}

bool Caches::assume(JsonView object) {
  bool covered = false;
  for (const Feed& feed : feeds_) {
    if (!selects(feed.selection, object)) continue;
    feed.cache->assume(object);
    covered = true;
  }
  return covered;
}

void Caches::assume_gone(const ObjectRef& ref) {
  for (const Feed& feed : feeds_) {
    if (feed.selection.kind == ref.kind) feed.cache->assume_gone(ref);
  }
}

void Caches::note_stranger(JsonView object) {
  plan::Companion stranger = plan::Companion::of(object);
  stranger.is_stranger = true;
  strangers_[without_uid(stranger.ref)] = stranger;
}

void Caches::forget_stranger(const ObjectRef& ref) { strangers_.erase(without_uid(ref)); }

const StoredObject* Caches::find(const kube::WorkKey& key) const {
  const Scope& in = scope(key.ns);
  return (key.kind == model::kRayJob ? in.jobs : in.clusters).find(key.ns, key.name);
}

void Caches::for_each_stored(const std::function<void(const StoredObject&)>& visit) const {
  for (const auto& [ns, in] : scopes_) {
    in.clusters.for_each(visit);
    in.jobs.for_each(visit);
  }
}

std::vector<const plan::PodView*> Caches::pods(const std::string& ns, const std::string& cluster) const {
  return scope(ns).pods.indexed(ns, cluster);
}

const plan::Companion* Caches::companion(const ObjectRef& ref) const {
  for (const auto& [kind, store] : scope(ref.ns).companions) {
    if (const plan::Companion* found = kind == ref.kind ? store.find(ref.ns, ref.name) : nullptr)
      return found;
  }
  const auto stranger = strangers_.find(without_uid(ref));
  return stranger == strangers_.end() ? nullptr : &stranger->second;
}

std::string Caches::unfinished_job_on(const ObjectRef& cluster) const {
  for (const StoredObject* job : scope(cluster.ns).jobs.indexed(cluster.ns, cluster.name)) {
    const model::JobPhase phase = model::JobStatus::from(parse_json(job->status)).phase;
    if (phase == model::JobPhase::kInitializing || phase == model::JobPhase::kRunning) return job->name;
  }
  return "";
}

std::vector<const plan::Companion*> Caches::companions_of(const ObjectRef& owner) const {
  std::vector<const plan::Companion*> owned;
  for (const auto& [kind, store] : scope(owner.ns).companions) {
    std::ranges::copy(store.indexed(owner.ns, owner.uid), std::back_inserter(owned));
  }
  return owned;
}

std::optional<model::RayCluster> Caches::cluster(const std::string& ns, const std::string& name) const {
  const StoredObject* stored = scope(ns).clusters.find(ns, name);
  if (stored == nullptr) return std::nullopt;
  return model::RayCluster::from(stored->parse());
}

}  // namespace helio::op
