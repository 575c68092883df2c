#include "plan/cluster/pods.h"

#include "layout/ports.h"
#include "render/names.h"
#include "render/network/services.h"
#include "render/pod/tls.h"

namespace helio::plan {

namespace {

/// Whether a worker still counts in its group. An overdue TPU host does, as two Pods must never be one host.
bool holds_its_place(const PodView& worker, Time now) {
  return !worker.deleting || now < overdue_at(worker) ||
         (worker.is_tpu_slice_host && worker.phase != PodView::Phase::kEnded);
}

}  // namespace

Time overdue_at(const PodView& pod) {
  constexpr Duration kTimeToReport = 10s;
  return pod.gone_by + kTimeToReport;
}

ClusterPods ClusterPods::of(const ObjectMeta& cluster, const Inputs& inputs) {
  ClusterPods pods;
  for (const PodView* pod : inputs.observed.pods(cluster.ref.ns, cluster.ref.name)) {
    if (!pod->belongs_to(cluster)) {
      if (pod->is_head) pods.foreign_head = pod;
      if (pod->is_tpu_slice_host && pod->phase != PodView::Phase::kEnded)
        pods.foreign_slice_hosts[pod->group] = pod;
    } else if (pod->is_head) {
      pods.heads.push_back(pod);
    } else if (pod->is_worker && holds_its_place(*pod, inputs.now)) {
      pods.workers.push_back(pod);
    }
  }
  return pods;
}

JsonView ClusterPods::head_auth() const {
  const PodView* pod = head();
  return pod != nullptr && !pod->deleting && pod->phase != PodView::Phase::kEnded ? pod->as_head->auth
                                                                                  : JsonView();
}

std::map<std::string_view, Pods> ClusterPods::workers_by_group() const {
  std::map<std::string_view, Pods> by_group;
  for (const PodView* pod : workers) by_group[pod->group].push_back(pod);
  return by_group;
}

std::optional<Head> reach_head(const model::RayCluster& cluster, const ClusterPods& pods,
                               const Settings& settings) {
  const PodView* head = pods.head();
  // The IP of a Pod that has ended may already belong to another Pod.
  if (head == nullptr || head->ip.empty() || head->phase == PodView::Phase::kEnded) return std::nullopt;
  const render::Auth auth(cluster, settings.render, head->as_head->auth);
  return Head{.ns = cluster.meta.ref.ns,
              .service = render::head_service_name(cluster),
              .ip = head->ip,
              .uid = head->uid,
              .dashboard_port = layout::dashboard_port(cluster.spec),
              .service_port = render::dashboard_service_port(cluster, settings.render),
              .gcs_port = layout::port_param(cluster.spec.head, "port", layout::kGcsPort),
              .token_sources = auth.token_sources(),
              .wants_kubernetes_token = auth.uses_kubernetes_tokens(),
              .pod = head->name,
              .account = auth.uses_kubernetes_tokens() ? head->as_head->account : "",
              .may_refuse_token = !auth.requires_token().has_value(),
              .authority_secret = render::uses_tls(cluster, head->as_head->auth)
                                      ? render::authority_secret_name(cluster)
                                      : ""};
}

}  // namespace helio::plan
