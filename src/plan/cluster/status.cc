#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "model/cluster/tpu.h"
#include "plan/cluster/policies.h"
#include "render/names.h"
#include "render/pod/amounts.h"

namespace helio::plan {
namespace {

using model::ClusterStatus;

int64_t saturated(int64_t count) { return std::min<int64_t>(count, std::numeric_limits<int32_t>::max()); }

void count_workers(const model::ClusterSpec& spec, const ClusterPods& pods, ClusterStatus& status) {
  status.desired_workers = spec.desired_worker_pods();
  status.min_workers = status.max_workers = 0;
  for (const model::GroupSpec& group : spec.workers) {
    if (group.suspended) continue;
    status.min_workers = saturated(status.min_workers + (group.min_replicas * group.hosts));
    status.max_workers = saturated(status.max_workers + (group.max_replicas * group.hosts));
  }
  status.available_workers = std::ranges::count(pods.workers, PodView::Phase::kRunning, &PodView::phase);
  status.ready_workers = std::ranges::count_if(pods.workers, &PodView::ready);
}

void sum_resources(const model::ClusterSpec& spec, ClusterStatus& status) {
  render::Amounts totals;
  for (const model::GroupSpec* group : spec.groups())
    render::add_requests(group->pod_template, group->desired_pods(), totals);
  Quantity gpus;
  for (const auto& [name, amount] : totals) {
    if (model::is_gpu_resource(name)) gpus += amount;
  }
  status.desired_cpu = totals["cpu"].text();
  status.desired_memory = totals["memory"].text();
  status.desired_gpu = gpus.text();
  status.desired_tpu = totals[std::string(model::kTpuResource)].text();
}

void describe_head(ClusterPass& pass) {
  const ClusterPods& pods = pass.pods;
  ClusterStatus& status = pass.status;
  const PodView* head = pods.head();
  status.head_pod_name = head != nullptr ? head->name : "";
  status.head_pod_ip = head != nullptr ? head->ip : "";
  if (pods.heads.size() > 1) {
    pass.set(model::kHeadPodReady, false, "MultipleHeadPods",
             fmt::format("{} and {} are both heads; delete one", pods.heads[0]->name, pods.heads[1]->name));
  } else if (head == nullptr) {
    pass.set(model::kHeadPodReady, false, "HeadPodNotFound",
             pods.foreign_head != nullptr
                 ? fmt::format("Waiting for {}, the head of an earlier cluster of this name, to go",
                               pods.foreign_head->name)
                 : "Head Pod not found");
  } else if (head->ready) {
    pass.set(model::kHeadPodReady, true, "HeadPodRunningAndReady", "");
  } else {
    const auto& [reason, message] = head->as_head->readiness;
    pass.set(model::kHeadPodReady, false, reason.empty() ? "Unknown" : reason, message);
  }

  const ResourceView* service = pass.inputs.observed.resource(
      {"v1", "Service", pass.cluster.meta.ref.ns, render::head_service_name(pass.cluster)});
  if (service == nullptr || !service->belongs_to(pass.cluster.meta)) return;
  status.head_service_name = service->ref.name;
  status.head_service_ip = service->cluster_ip == "None" ? status.head_pod_ip : service->cluster_ip;
  status.endpoints = service->endpoints;
}

void enter(std::string_view state, Time now, ClusterStatus& status) {
  if (status.state == state) return;
  status.state = state;
  status.state_transition_times[status.state] = format_time(now);
}

/// Once begun, a suspension completes even if the spec is changed back, because the requester, such as a
/// queue, relies on every Pod being deleted.
void track_suspension(ClusterPass& pass) {
  const bool under_way =
      pass.cluster.spec.suspended || pass.status.conditions.is_true(model::kClusterSuspending);
  const bool suspended = under_way && pass.pods.empty();
  pass.set(model::kClusterSuspending, under_way && !suspended, std::string(model::kClusterSuspending), "");
  pass.set(model::kClusterSuspended, suspended,
           suspended && pass.cluster.spec["idleSuspend"].is_true() ? "RayClusterIdleSuspended"
                                                                   : std::string(model::kClusterSuspended),
           "");
  if (suspended) {
    enter(model::kStateSuspended, pass.inputs.now, pass.status);
    pass.set(model::kProvisioned, false, "RayClusterPodsProvisioning", "RayCluster has been suspended");
  }
}

void track_readiness(const ClusterPods& pods, Time now, ClusterStatus& status) {
  const auto serves = [](const PodView* pod) { return pod->ready && !pod->deleting; };
  model::Conditions& conditions = status.conditions;
  if (conditions.is_true(model::kClusterSuspending) || conditions.is_true(model::kClusterSuspended)) return;
  Pods staying = pods.workers;
  std::erase_if(staying, std::mem_fn(&PodView::is_leaving));
  if (pods.heads.size() == 1 && serves(pods.heads.front()) && std::ssize(staying) == status.desired_workers &&
      std::ranges::all_of(staying, serves)) {
    enter(model::kStateReady, now, status);
    conditions.set(model::kProvisioned, true, "AllPodRunningAndReadyFirstTime",
                   "All Ray Pods are ready for the first time", now);
  } else if (!conditions.is_true(model::kProvisioned)) {
    conditions.set(model::kProvisioned, false, "RayClusterPodsProvisioning",
                   "RayCluster Pods are being provisioned for first time", now);
  }
}

void report_refusals(ClusterPass& pass) {
  if (pass.refusals.empty()) {
    pass.status.conditions.remove(model::kReplicaFailure);
    return;
  }
  const Refusal& first = pass.refusals.front();
  pass.set(model::kReplicaFailure, true,
           "Failed" + to_string(first.verb) + (first.subject == "Pod" ? "AllPods" : first.subject),
           first.message);
  if (pass.cluster.spec.autoscaling && first.subject == "HeadPod" &&
      first.cause == RefusalCause::kNoServiceAccount) {
    pass.warn("AutoscalerServiceAccountNotFound",
              fmt::format("The head's ServiceAccount, {}, does not exist; create it",
                          render::autoscaler_account_name(pass.cluster)));
  }
}

}  // namespace

void observe_status(ClusterPass& pass) {
  const model::ClusterSpec& spec = pass.cluster.spec;
  count_workers(spec, pass.pods, pass.status);
  sum_resources(spec, pass.status);
  describe_head(pass);
  track_suspension(pass);
  track_readiness(pass.pods, pass.inputs.now, pass.status);
  report_refusals(pass);
}

}  // namespace helio::plan
