#include "sim/oracle.h"

#include <algorithm>
#include <functional>
#include <set>

#include "model/cluster/options.h"
#include "model/job/job.h"
#include "plan/cluster/pods.h"
#include "render/all_objects.h"
#include "render/pod/fingerprint.h"
#include "sim/cluster_user.h"
#include "support/check.h"

namespace helio::testing {
namespace {

using model::JobPhase;
using plan::PodView;

/// Without the workers that are lost with their nodes. A TPU host counts for as long as it may run.
std::vector<std::reference_wrapper<const PodView>> living_pods(const ModelApiServer& server) {
  std::vector<std::reference_wrapper<const PodView>> pods;
  for (const auto* last : server.living("Pod")) {
    const PodView& pod = last->pod;
    const bool may_hold_chips = pod.group == "tpu" && pod.phase != PodView::Phase::kEnded;
    const bool is_lost = pod.is_worker && pod.deleting && server.now >= pod.gone_by && !may_hold_chips;
    if (!pod.cluster.empty() && !is_lost) pods.emplace_back(pod);
  }
  return pods;
}

void check_pods(const ModelApiServer& server, const model::RayCluster& cluster) {
  const auto options = model::ClusterOptions::from(cluster.meta.annotations);
  const auto pods = living_pods(server);
  int64_t expected = 0;
  for (const model::GroupSpec* group : cluster.spec.groups()) {
    const bool follows_edits = (group->is_head ? options.replace_head : options.rolling_update);
    const std::string hash = render::template_hash(cluster, *group);
    const int64_t wanted = cluster.spec.suspended ? 0 : group->desired_pods();
    const int64_t found = std::ranges::count_if(pods, [&](const PodView& pod) {
      return pod.cluster == "c" && pod.group == group->name && pod.ready && !pod.drain_until &&
             (!follows_edits || pod.template_hash == hash);
    });
    require(found == wanted,
            fmt::format("{} has {} good Pods where {} are wanted", group->name, found, wanted));
    expected += wanted;
  }
  require(std::ranges::count(pods, "c", &PodView::cluster) == expected, "there are Pods that nobody wants");
  require(cluster.status.ready_workers == std::max<int64_t>(0, expected - 1),
          "the status miscounts the workers");
  for (const PodView& pod : pods) {
    if (!pod.is_head || pod.cluster != "c" || !cluster.spec.recreates_on_edit()) continue;
    require(pod.as_head->recreate_hash == render::recreate_hash(cluster.spec),
            "an edit did not recreate the cluster");
  }
}

void check_resources(const ModelApiServer& server, const model::RayCluster& cluster) {
  const std::vector<Json> fresh = render::cluster_resources(cluster, "", {});
  for (const JsonView wanted : fresh) {
    const ObjectRef ref = ObjectRef::of(wanted);
    const Json found = server.find(ref).value_or(Json());
    const JsonView live = found;
    const bool same =
        live["spec"]["selector"].json() == wanted["spec"]["selector"].json() &&
        live["spec"]["ports"].items().size() == wanted["spec"]["ports"].items().size() &&
        live["spec"]["type"].text_or("ClusterIP") == wanted["spec"]["type"].text_or("ClusterIP") &&
        (live["metadata"]["annotations"]["team"].text() == "a") ==
            wanted["metadata"]["annotations"]["team"].exists();
    require(live.exists() && same, fmt::format("{} {} is not as a fresh one would be", ref.kind, ref.name));
  }
  require(server.all("Ingress").size() == (cluster.spec["headGroupSpec"]["enableIngress"].is_true() ? 1 : 0),
          "an Ingress is left over");
}

/// For a job's cluster that has just been made.
void check_no_overlap(const ModelApiServer& server, const ObjectMeta& cluster) {
  std::set<std::string> earlier;
  for (const auto& change : server.history()) {
    if (change.meta.controller == cluster.controller) earlier.insert(change.meta.ref.uid);
  }
  earlier.erase(cluster.ref.uid);
  for (const PodView& pod : living_pods(server)) {
    require(pod.phase == PodView::Phase::kEnded || !earlier.contains(pod.cluster_uid),
            "an attempt began while " + pod.name + " ran");
  }
}

void check_job(const model::RayJob& job) {
  const JobPhase phase = job.status.phase;
  require(!job.meta.deleting, "a deleted job is still there");
  require(phase == JobPhase::kComplete || phase == JobPhase::kFailed ||
              (phase == JobPhase::kSuspended && job.spec.suspended),
          fmt::format("the job stays {}", to_string(phase)));
  require(job.status.failed <= job.spec.backoff_limit + 1, "the job was retried too often");
}

}  // namespace

void require(bool condition, const std::string& what) {
  if (!condition) throw std::logic_error(what);
}

void check_safety(const ModelApiServer& server, const World& world, size_t first_change) {
  for (const auto& [cluster, runs] : world.runs())
    if (runs != 1) throw std::logic_error("the attempt on " + cluster + " ran twice");
  if (first_change == server.history().size()) return;
  std::set<std::string> identities;
  for (const PodView& pod : living_pods(server)) {
    const std::string identity = fmt::format("{}/{}/{}/{}", pod.cluster_uid, pod.group,
                                             pod.replica_index.value_or(0), pod.host_index.value_or(0));
    require(identities.insert(identity).second, "two Pods are " + identity);
    // The head Service selects by name, whichever incarnation a head is of.
    if (pod.is_head) require(identities.insert(pod.cluster).second, pod.cluster + " has two heads");
  }
  for (size_t i = first_change; i < server.history().size(); ++i) {
    const auto& change = server.history()[i];
    const JsonView object = change.object;
    const std::string& name = change.meta.ref.name;
    if (world.is_foreign(change.meta.ref) || (change.meta.ref.kind == "Pod" && change.pod.cluster.empty())) {
      require(change.meta.ref.uid == "uid-" + change.meta.resource_version,
              fmt::format("somebody else's {} {} was touched", change.meta.ref.kind, name));
    } else if (object["kind"].text() == "RayCluster" && !object["status"].exists() && !change.deleted &&
               ControllerRef::of(object).kind == "RayJob") {
      check_no_overlap(server, ObjectMeta::of(object));
    } else if (name == "c-redis-cleanup") {
      require(!identities.contains(ControllerRef::of(object).uid + "/headgroup/0/0"),
              "Redis is cleaned up under a live head");
    } else if (name == "idle" && object["spec"]["suspend"].is_true()) {
      require(world.longest_idleness_seen() >= kIdleTimeout,
              "a cluster was suspended before it had been idle for long enough");
    }
  }
}

void check_cluster(const ModelApiServer& server) {
  const auto cluster = model::RayCluster::from(must(server.find({"ray.io/v1", "RayCluster", "ns", "c"})));
  require(!cluster.meta.deleting, "a deleted cluster is still there");
  check_pods(server, cluster);
  check_resources(server, cluster);
  require(cluster.status.state == (cluster.spec.suspended ? "suspended" : "ready"),
          "the state is " + cluster.status.state);
  require(cluster.status.conditions.is_true(model::kReady) != cluster.spec.suspended, "Ready is wrong");
  require(cluster.status.conditions.find(model::kPodsFailing) == nullptr, "PodsFailing has stayed");
}

void check_idle_cluster(const ModelApiServer& server) {
  const auto idle = model::RayCluster::from(must(server.find({"ray.io/v1", "RayCluster", "ns", "idle"})));
  const model::Condition* idleness = idle.status.conditions.find(model::kIdle);
  require(idle.status.state == "suspended" || (idleness != nullptr && idleness->reason == "InUse"),
          "an idle cluster runs on");
}

void check_jobs(const ModelApiServer& server) {
  for (const Json& job : server.all("RayJob")) check_job(model::RayJob::from(job));
}

}  // namespace helio::testing
