#include "sim/world.h"

#include <algorithm>

#include "plan/cluster/policies.h"
#include "plan/core/observed.h"
#include "support/objects.h"

namespace helio::testing {

bool World::step(bool everyone) {
  const size_t changes_before = server_.history().size();
  for (const auto* listed : server_.living("")) {
    if (is_foreign(listed->meta.ref) || (!everyone && !dice_.percent(30))) continue;
    const std::string& kind = listed->meta.ref.kind;
    // A kubelet also ends a Pod that a webhook has stripped of its labels.
    if (!listed->pod.cluster.empty() || (kind == "Pod" && listed->meta.deleting)) run_kubelet(*listed);
    if (kind == "Job") run_submitter(listed->object);
    if ((kind == "Gateway" || kind == "HTTPRoute") && has_gateway_controller) accept(listed->object);
    collect_if_orphaned(listed->meta);
  }
  const bool jobs_moved = (everyone || dice_.percent(20)) && run_jobs();
  const bool serve_moved = (everyone || dice_.percent(50)) && run_serve();
  return jobs_moved || serve_moved || server_.history().size() != changes_before;
}

void World::run_kubelet(const ModelApiServer::Change& last) {
  const Json& pod = last.object;
  const ObjectRef& ref = last.meta.ref;
  const plan::PodView& view = last.pod;
  if (on_dead_nodes_.contains(ref.uid) || view.is_half_deleted) return;
  if (view.deleting) {
    if (has_nodes && lingers(view)) return;
    heads_.erase(view.ip);
    server_.erase(ref, /*with_grace=*/false);
  } else if (view.phase == plan::PodView::Phase::kPending) {
    const std::string node = has_nodes ? schedule(last) : "node";
    if (!node.empty())
      server_.edit(
          ref, yaml(fmt::format(
                   "{{spec: {{nodeName: {}}}, status: {{phase: Running, podIP: ip-{}, conditions: null}}}}",
                   node, ref.uid)));
  } else if (JsonView(pod)["spec"]["containers"][0]["image"].text() == "bad") {
    server_.edit(ref, yaml("status: {phase: Failed}"));
  } else if (view.phase == plan::PodView::Phase::kRunning && !view.ready) {
    if (view.is_head) heads_[view.ip] = {.cluster = view.cluster, .session = new_session()};
    server_.edit(ref, yaml("status: {conditions: [{type: Ready, status: 'True'}]}"));
  } else if (view.ready && view.may_submit && !view.as_head->submitter) {
    run_sidecar(pod);
  }
}

void World::run_sidecar(const Json& pod) {
  const JsonView env = JsonView(pod)["spec"]["containers"].item_with("name", "ray-job-submitter")["env"];
  const std::string id = env.item_with("name", "RAY_JOB_SUBMISSION_ID")["value"].text();
  Head& head = heads_.at(plan::PodView::of(pod).ip);
  if (!JsonView(pod)["status"]["containerStatuses"].exists()) {
    start_job(head, id);
    server_.edit(ObjectRef::of(pod), yaml("status: {containerStatuses: []}"));
  } else if (const std::string status = lookup(head.jobs, id); status != "PENDING" && status != "RUNNING") {
    server_.edit(
        ObjectRef::of(pod),
        yaml("status: {containerStatuses: [{name: ray-job-submitter, state: {terminated: {exitCode: 0}}}]}"));
  }
}

void World::accept(const Json& gateway_or_route) {
  JsonArray conditions;
  for (const char* type : {"Accepted", "Programmed", "ResolvedRefs"}) {
    conditions.emplace_back(JsonObject{{"type", type},
                                       {"status", "True"},
                                       {"observedGeneration", ObjectMeta::of(gateway_or_route).generation}});
  }
  Json changes;
  Json& status = value_at(changes, {"status"});
  const ObjectRef ref = ObjectRef::of(gateway_or_route);
  value_at(ref.kind == "Gateway" ? status : array_at(status, {"parents"}).emplace_back(nullptr),
           {"conditions"}) = conditions;
  server_.edit(ref, changes);
}

/// Like the real one: it submits once unless Ray has the job, and ends when the job does or is lost.
void World::run_submitter(const Json& job) {
  if (plan::ResourceView::of(job).ending) return;
  if (ObjectRef::of(job).name.ends_with("-redis-cleanup")) {
    server_.edit(ObjectRef::of(job), yaml("status: {conditions: [{type: Complete, status: 'True'}]}"));
    return;
  }
  const JsonView env = JsonView(job)["spec"]["template"]["spec"]["containers"][0]["env"];
  const std::string id = env.item_with("name", "RAY_JOB_SUBMISSION_ID")["value"].text();
  const std::string address = env.item_with("name", "RAY_DASHBOARD_ADDRESS")["value"].text();
  const auto head = std::ranges::find_if(
      heads_, [&](const auto& one) { return address.starts_with(one.second.cluster + "-head-svc"); });
  if (head == heads_.end()) return;
  const std::string status = lookup(head->second.jobs, id);
  if (!JsonView(job)["status"]["active"].exists()) {
    if (env.item_with("name", "HELIO_RAY_SESSION")["value"].text_or(head->second.session) ==
        head->second.session)
      start_job(head->second, id);
    server_.edit(ObjectRef::of(job), yaml("status: {active: 1}"));
  } else if (status != "PENDING" && status != "RUNNING") {
    server_.edit(ObjectRef::of(job), yaml("status: {conditions: [{type: Complete, status: 'True', "
                                          "lastTransitionTime: '2030-01-01T00:00:00Z'}]}"));
  }
}

void World::collect_if_orphaned(const ObjectMeta& meta) {
  if (server_.is_orphan(meta)) server_.erase(meta.ref);
}

bool World::run_jobs() {
  bool moved = false;
  for (auto& [address, head] : heads_) {
    for (auto& [id, status] : head.jobs) {
      const std::string before = status;
      if (before == "PENDING") status = "RUNNING";
      if (before == "RUNNING" && (jobs_end || id.starts_with("heliostat-")))
        status = !jobs_end || dice_.percent(70) ? "SUCCEEDED" : "FAILED";
      moved = moved || status != before;
    }
  }
  return moved;
}

std::string World::cause_accident() {
  for (const Json& job : server_.all("Job")) {
    // Its Pod is lost too, and Kubernetes starts another.
    if (!is_foreign(ObjectRef::of(job)) && dice_.percent(30))
      server_.edit(ObjectRef::of(job), yaml("status: {active: null}"));
  }
  auto pods = server_.living("Pod");
  std::erase_if(pods, [](const auto* last) { return last->pod.cluster.empty(); });
  if (pods.empty()) return "nothing to break";
  const auto* victim = dice_.pick(pods);
  const ObjectRef& ref = victim->meta.ref;
  const std::string& address = victim->pod.ip;
  const size_t kind = dice_.below(5);
  if (kind == 0) {
    server_.erase(ref);
    return "deleted " + ref.name;
  }
  if (kind == 1 && heads_.contains(address)) {
    heads_[address] = {.cluster = heads_[address].cluster, .session = new_session()};
    return "restarted " + ref.name;
  }
  heads_.erase(address);
  if (kind == 2) {
    server_.erase(ref, /*with_grace=*/false);
  } else if (kind == 3) {
    on_dead_nodes_.insert(ref.uid);
    server_.erase(ref);
  } else {
    server_.edit(
        ref, yaml(dice_.percent(50)
                      ? "status: {phase: Failed}"
                      : "status: {phase: Failed, conditions: [{type: DisruptionTarget, status: 'True'}]}"));
  }
  return "lost " + ref.name;
}

bool World::give_name_to_foreign_object(const ObjectRef& ref) {
  const Json object = server_.find(ref).value_or(Json());
  const ControllerRef owner = ControllerRef::of(object);
  if (owner.uid.empty() || !JsonView(object)["metadata"]["finalizers"].items().empty()) return false;
  // The users of services, pools and schedules would blame the operator for the loss of any other.
  const bool was_made_by_a_job = owner.kind == "RayJob" && ref.name.starts_with(owner.name);
  if (ref.api_version == "ray.io/v1" && !was_made_by_a_job) return false;
  if (ref.kind == "Pod") heads_.erase(plan::PodView::of(object).ip);
  server_.erase(ref, /*with_grace=*/false);
  add_foreign(ref);
  return true;
}

void World::add_foreign(const ObjectRef& ref) {
  Json object = yaml(fmt::format("{{apiVersion: {}, kind: {}, metadata: {{namespace: ns, name: {}}}}}",
                                 ref.api_version, ref.kind, ref.name));
  if (ref.kind == "RayCluster") value_at(object, {"spec", "managedBy"}) = "kueue.x-k8s.io/multikueue";
  foreign_.insert(ObjectRef::of(server_.add(object)).uid);
}

void World::remove_foreign_objects_in_the_way() {
  for (const auto* last : server_.living("")) {
    if (last->meta.ref.kind != "Pod" && foreign_.erase(last->meta.ref.uid) > 0) server_.erase(last->meta.ref);
  }
}

void World::remove_dead_nodes_in_the_way() {
  for (const Json& pod : server_.all("Pod")) {
    if (const auto view = plan::PodView::of(pod); view.is_head || view.is_tpu_slice_host)
      on_dead_nodes_.erase(ObjectRef::of(pod).uid);
  }
}

void World::toggle_use() { unused_since_ = unused_since_ ? std::nullopt : std::optional(server_.now); }

void World::start_job(Head& head, const std::string& id) {
  if (head.jobs.emplace(id, "PENDING").second && !id.starts_with("heliostat-")) ++runs_[head.cluster];
}

std::string World::new_session() { return fmt::format("session-{}", ++sessions_); }

}  // namespace helio::testing
