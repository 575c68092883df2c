#include "operator/caches.h"

#include <algorithm>

#include "model/job/status.h"
#include "model/kinds.h"
#include "render/labels.h"
#include "render/network/gateway.h"
#include "render/network/ingress.h"
#include "render/scheduler.h"

namespace helio::op {
namespace {

namespace label = render::label;

/// Only labelled objects are watched, so the rest of a Kubernetes cluster costs nothing. KubeRay's Services
/// and Jobs have no label in common, which is why there are several watches of them.
std::vector<kube::Selection> resource_selections(const std::string& ns) {
  constexpr const char* kRbac = "rbac.authorization.k8s.io/v1";
  return {{"v1", "Service", ns, label::kNodeType},
          {"v1", "Service", ns, label::kHeadlessService},
          {"v1", "Service", ns, label::kServe},
          {"batch/v1", "Job", ns, label::kOriginKind},
          {"v1", "Pod", ns, label::kOriginKind},
          {"v1", "Secret", ns, label::kCluster},
          {"v1", "ServiceAccount", ns, label::kCluster},
          {kRbac, "Role", ns, label::kCluster},
          {kRbac, "RoleBinding", ns, label::kCluster},
          {"batch/v1", "Job", ns, label::kCluster},
          {std::string(render::kIngressApiVersion), "Ingress", ns, label::kCluster}};
}

std::string service_of(JsonView cluster) {
  const JsonView labels = cluster["metadata"]["labels"];
  if (const Controller owner = Controller::of(cluster); owner.kind == model::kRayService) return owner.name;
  return labels[label::kOriginKind].text() == model::kRayService ? labels[label::kOriginName].text() : "";
}

std::string index_key_of(JsonView object) {
  if (object["kind"].text() == model::kRayJob) return object["status"]["rayClusterName"].text();
  const std::string service = service_of(object);
  return service.empty() ? Controller::of(object).uid : service;
}

model::JobPhase phase_of(const StoredObject& job) {
  return model::JobStatus::from(parse_json(job.status)).phase;
}

template <class Typed>
std::vector<Typed> parsed(const std::vector<const StoredObject*>& objects) {
  std::vector<Typed> all;
  all.reserve(objects.size());
  for (const StoredObject* one : objects) all.push_back(Typed::from(one->parse()));
  return all;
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
  const auto snug_text = [](const Json& value) {
    std::string text = to_json_text(value);
    text.shrink_to_fit();
    return text;
  };
  return {.kind = object["kind"].text(),
          .name = object["metadata"]["name"].text(),
          .uid = object["metadata"]["uid"].text(),
          .controller = Controller::of(object),
          .deleting = object["metadata"]["deletionTimestamp"].exists(),
          .service = service_of(object),
          .without_status = snug_text(rest),
          .status = snug_text(object["status"].json()),
          .resource_version = object["metadata"]["resourceVersion"].text()};
}

Json StoredObject::parse() const {
  Json object = parse_transient_json(without_status);
  value_at(object, {"metadata", "resourceVersion"}) = resource_version;
  value_at(object, {"status"}) = parse_transient_json(status);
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
  const auto cluster_of_pod = [](JsonView pod) { return pod["metadata"]["labels"][label::kCluster].text(); };
  kube::Store<plan::PodView> pods(
      {plan::PodView::of, cluster_of_pod, std::bind_front(&Caches::on_pod_change, this)});
  Scope& added = scopes_.emplace(ns, Scope{.stored = {}, .pods = std::move(pods)}).first->second;
  for (const model::Kind* kind : model::all_kinds()) {
    kube::Store<StoredObject> store(
        {StoredObject::of, index_key_of, std::bind_front(&Caches::on_stored_change, this)});
    const bool is_optional = kind->name != model::kRayCluster && kind->name != model::kRayJob;
    feeds_.push_back({{kind->api_version, kind->name, ns},
                      &added.stored.emplace(kind->name, std::move(store)).first->second,
                      is_optional});
  }
  feeds_.push_back({{"v1", "Pod", ns, label::kCluster}, &added.pods});
  for (const kube::Selection& selection : resource_selections(ns)) add_resources(selection);
  for (const char* kind : {"Gateway", "HTTPRoute"})
    add_resources({std::string(render::kGatewayApiVersion), kind, ns, label::kOriginKind},
                  /*is_optional=*/true);
}

void Caches::add_resources(const kube::Selection& selection, bool is_optional) {
  const auto on_change = [this](const std::string& ns, const plan::ResourceView* before,
                                const plan::ResourceView* after) {
    on_resource_change(ns, before);
    on_resource_change(ns, after);
  };
  const auto owner_of = [](JsonView object) { return Controller::of(object).uid; };
  auto& resources = scopes_.at(selection.ns).resources;
  resources.emplace_back(selection.kind,
                         kube::Store<plan::ResourceView>({plan::ResourceView::of, owner_of, on_change}));
  feeds_.push_back({selection, &resources.back().second, is_optional});
}

void Caches::add_feeds_for(const render::Settings& settings) {
  const std::string pod_groups(render::scheduler_named(settings.batch_scheduler).pod_group_api_version());
  for (const auto& [ns, unused] : scopes_) {
    if (settings.use_routes)
      add_resources({std::string(render::kRouteApiVersion), "Route", ns, label::kCluster});
    if (!pod_groups.empty()) add_resources({pod_groups, "PodGroup", ns, label::kOriginKind});
  }
}

std::string Caches::scope_name(const std::string& ns) const { return scopes_.contains("") ? "" : ns; }

const Caches::Scope& Caches::scope(const std::string& ns) const { return scopes_.at(scope_name(ns)); }

const kube::Store<StoredObject>& Caches::stored(std::string_view kind, const std::string& ns) const {
  return scope(ns).stored.find(kind)->second;
}

void Caches::wake_jobs_on(const std::string& ns, const std::string& cluster) const {
  for (const StoredObject* job : stored(model::kRayJob, ns).indexed(ns, cluster))
    wake_({job->kind, ns, job->name}, false);
}

void Caches::wake_service_of(const std::string& ns, const StoredObject* cluster) const {
  if (cluster != nullptr && !cluster->service.empty())
    wake_({std::string(model::kRayService), ns, cluster->service}, false);
}

/// A claim concerns both the pool that loses the cluster and the job that has yet to name it.
void Caches::wake_for_spare(const std::string& ns, const StoredObject* before,
                            const StoredObject* after) const {
  const auto is_spare = [](const StoredObject* one) {
    return one != nullptr && one->controller.kind == model::kRayClusterPool;
  };
  if (!is_spare(before) && !is_spare(after)) return;
  for (const StoredObject* cluster : {before, after}) {
    if (cluster != nullptr && model::find_kind(cluster->controller.kind) != nullptr)
      wake_({cluster->controller.kind, ns, cluster->controller.name}, false);
  }
}

void Caches::on_stored_change(const std::string& ns, const StoredObject* before, const StoredObject* after) {
  const StoredObject& object = after != nullptr ? *after : *before;
  const bool is_edit = before != nullptr && after != nullptr;
  wake_({object.kind, ns, object.name}, is_edit && before->without_status == after->without_status);
  if (object.kind == model::kRayCluster) {
    wake_jobs_on(ns, object.name);
    wake_service_of(ns, &object);
    wake_for_spare(ns, before, after);
    if (after == nullptr) past_deaths_.erase(object.uid);
  }
  if (object.kind != model::kRayJob) return;
  if (object.controller.kind == model::kRayCronJob && (!is_edit || phase_of(*before) != phase_of(*after))) {
    wake_({object.controller.kind, ns, object.controller.name}, false);
  }
  const bool has_just_ended = is_edit && has_ended(phase_of(*after)) && !has_ended(phase_of(*before));
  if (has_just_ended || contains(object.without_status, "clusterSelector")) {
    // The cluster may have an idle timeout, or be a spare.
    const std::string cluster = model::JobStatus::from(parse_json(object.status)).cluster_name;
    wake_({std::string(model::kRayCluster), ns, cluster}, true);
    wake_for_spare(ns, nullptr, stored(model::kRayCluster, ns).find(ns, cluster));
  }
}

void Caches::on_pod_change(const std::string& ns, const plan::PodView* before, const plan::PodView* after) {
  const plan::PodView& pod = after != nullptr ? *after : *before;
  const bool is_edit = before != nullptr && after != nullptr;
  if (is_edit && before->cluster != after->cluster) on_pod_change(ns, before, nullptr);
  const bool death_differs = !is_edit || before->death != after->death;
  if (death_differs && before != nullptr && before->death) remember_death(ns, *before, *before->death);

  wake_({std::string(model::kRayCluster), ns, pod.cluster}, false);
  const StoredObject* cluster = stored(model::kRayCluster, ns).find(ns, pod.cluster);
  if (pod.is_head || pod.takes_requests) wake_service_of(ns, cluster);
  // Once the cluster is gone, a job may be waiting for its last Pods.
  if (pod.is_head || cluster == nullptr || (death_differs && pod.death)) wake_jobs_on(ns, pod.cluster);
}

/// A Pod can die and go between two passes of its job.
void Caches::remember_death(const std::string& ns, const plan::PodView& pod, const plan::Death& death) {
  constexpr size_t kMaxRemembered = 8;
  const StoredObject* cluster = stored(model::kRayCluster, ns).find(ns, pod.cluster);
  if (cluster == nullptr || cluster->uid != pod.cluster_uid ||
      stored(model::kRayJob, ns).indexed(ns, pod.cluster).empty())
    return;
  std::vector<plan::Death>& deaths = past_deaths_[cluster->uid];
  if (deaths.size() == kMaxRemembered) deaths.erase(deaths.begin());
  deaths.push_back(death);
}

void Caches::on_resource_change(const std::string& ns, const plan::ResourceView* resource) const {
  if (resource == nullptr) return;
  const Controller& controller = resource->controller;
  if (model::find_kind(controller.kind) != nullptr) wake_({controller.kind, ns, controller.name}, false);
  // A submitter has its job's name, with or without an owner.
  if (resource->ref.kind == "Job") wake_({std::string(model::kRayJob), ns, resource->ref.name}, false);
  if (controller.kind == "Job" && (resource->ending || resource->trouble))
    wake_({std::string(model::kRayJob), ns, controller.name}, false);
  if (resource->ref.kind == "Service")
    wake_service_of(ns, stored(model::kRayCluster, ns).find(ns, resource->selected_cluster));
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

void Caches::assume_pods(const std::string& ns, const std::string& cluster, const kube::VersionedList& pods) {
  for (const Json& pod : pods.objects) assume(pod);
  scopes_.at(scope_name(ns)).pods.assume_complete(ns, cluster, pods.resource_version);
}

void Caches::doubt_pods(const kube::WorkKey& owner) { pods_in_doubt_.insert(owner); }

void Caches::trust_pods(const kube::WorkKey& owner) {
  if (pods_in_doubt_.erase(owner) > 0) wake_jobs_on(owner.ns, owner.name);
}

void Caches::note_foreign(JsonView object) {
  plan::ResourceView stranger = plan::ResourceView::of(object);
  stranger.is_foreign = true;
  foreign_[without_uid(stranger.ref)] = stranger;
}

void Caches::forget_foreign(const ObjectRef& ref) { foreign_.erase(without_uid(ref)); }

const StoredObject* Caches::find(const kube::WorkKey& key) const {
  return stored(key.kind, key.ns).find(key.ns, key.name);
}

void Caches::for_each_stored(const std::function<void(const StoredObject&)>& visit) const {
  for (const auto& [ns, in] : scopes_) {
    for (const auto& [kind, store] : in.stored) store.for_each(visit);
  }
}

std::vector<const plan::PodView*> Caches::pods(const std::string& ns, const std::string& cluster) const {
  return scope(ns).pods.indexed(ns, cluster);
}

bool Caches::has_pods_in_doubt(const std::string& ns, const std::string& cluster) const {
  return pods_in_doubt_.contains({std::string(model::kRayCluster), ns, cluster});
}

const plan::ResourceView* Caches::resource(const ObjectRef& ref) const {
  for (const auto& [kind, store] : scope(ref.ns).resources) {
    if (const plan::ResourceView* found = kind == ref.kind ? store.find(ref.ns, ref.name) : nullptr)
      return found;
  }
  const auto stranger = foreign_.find(without_uid(ref));
  return stranger == foreign_.end() ? nullptr : &stranger->second;
}

std::string Caches::unfinished_job_on(const ObjectRef& cluster) const {
  for (const StoredObject* job : stored(model::kRayJob, cluster.ns).indexed(cluster.ns, cluster.name)) {
    const model::JobPhase phase = phase_of(*job);
    if (phase == model::JobPhase::kInitializing || phase == model::JobPhase::kWaiting ||
        phase == model::JobPhase::kRunning)
      return job->name;
  }
  return "";
}

std::optional<model::JobStatus> Caches::status_of_job_with(const ObjectMeta& cluster) const {
  const StoredObject* job =
      stored(model::kRayJob, cluster.ref.ns).find(cluster.ref.ns, cluster.controller.name);
  if (job == nullptr || job->uid != cluster.controller.uid) return std::nullopt;
  return model::JobStatus::from(parse_json(job->status));
}

std::vector<model::RayCluster> Caches::clusters_mentioning(const std::string& text) const {
  const std::string quoted = to_json_text(Json(text));
  std::vector<const StoredObject*> found;
  for (const auto& [ns, unused] : scopes_) {
    stored(model::kRayCluster, ns).for_each([&](const StoredObject& cluster) {
      if (contains(cluster.without_status, quoted)) found.push_back(&cluster);
    });
  }
  return parsed<model::RayCluster>(found);
}

std::vector<const plan::ResourceView*> Caches::resources_of(const ObjectRef& owner) const {
  std::vector<const plan::ResourceView*> owned;
  for (const auto& [kind, store] : scope(owner.ns).resources) {
    std::ranges::copy(store.indexed(owner.ns, owner.uid), std::back_inserter(owned));
  }
  return owned;
}

std::optional<model::RayCluster> Caches::cluster(const std::string& ns, const std::string& name) const {
  const StoredObject* found = stored(model::kRayCluster, ns).find(ns, name);
  if (found == nullptr) return std::nullopt;
  return model::RayCluster::from(found->parse());
}

std::vector<plan::Death> Caches::past_deaths(const ObjectRef& cluster) const {
  const auto found = past_deaths_.find(cluster.uid);
  return found == past_deaths_.end() ? std::vector<plan::Death>() : found->second;
}

std::vector<model::RayCluster> Caches::clusters_of(const ObjectRef& service) const {
  return parsed<model::RayCluster>(stored(model::kRayCluster, service.ns).indexed(service.ns, service.name));
}

std::vector<model::RayCluster> Caches::clusters_controlled_by(const ObjectRef& owner) const {
  return parsed<model::RayCluster>(stored(model::kRayCluster, owner.ns).indexed(owner.ns, owner.uid));
}

std::vector<model::RayClusterPool> Caches::pools(const std::string& ns) const {
  return parsed<model::RayClusterPool>(stored(model::kRayClusterPool, ns).named_like(ns, ""));
}

std::vector<plan::ScheduledJob> Caches::jobs_of(const ObjectRef& cron_job) const {
  std::vector<plan::ScheduledJob> jobs;
  for (const StoredObject* job :
       stored(model::kRayJob, cron_job.ns).named_like(cron_job.ns, cron_job.name + "-")) {
    if (job->controller.uid == cron_job.uid)
      jobs.push_back({{cron_job.api_version, job->kind, cron_job.ns, job->name, job->uid},
                      phase_of(*job),
                      job->deleting});
  }
  return jobs;
}

}  // namespace helio::op
