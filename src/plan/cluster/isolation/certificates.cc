#include <algorithm>

#include <fmt/format.h>

#include "model/kinds.h"
#include "plan/cluster/policies.h"
#include "plan/core/owned_resources.h"
#include "render/object.h"
#include "render/pod/tls.h"

namespace helio::plan {
namespace {

void renew_head(ClusterPass& pass, const PodView& head) {
  // A RayService moves to a new cluster before then, if its requests depend on the head.
  const bool loses_nothing = head.as_head->is_fault_tolerant && pass.head_is_ready() &&
                             !render::is_made_for(model::kRayService, pass.cluster.meta);
  if (pass.may_replace_head() && (loses_nothing || head.has_expiring_certificate(pass.inputs.now, 0s))) {
    pass.remove(head, "its certificate from cert-manager runs out");
  } else if (!head.deleting) {
    pass.warn(
        "MTLSCertificateExpiringSoon",
        fmt::format(
            "Head Pod {} has a certificate from cert-manager, with which it can make no connection after {}. "
            "Delete the Pod when that suits you; the next one's certificate does not run out",
            head.name, format_time(head.certificate_expiry())));
  }
}

}  // namespace

bool keep_tls_secrets(ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  if (!cluster.spec.uses_tls() && !render::uses_tls(cluster, pass.pods.head_auth())) return true;
  const std::string authority = render::authority_secret_name(cluster);
  bool all_exist = true;
  for (Json& secret : render::tls_secrets(cluster)) {
    const ObjectRef ref = ObjectRef::of(secret);
    const ResourceView* existing = pass.inputs.observed.resource(ref);
    // One that cert-manager made under KubeRay is used as it is.
    if (existing != nullptr && existing->has_tls_key && !existing->deleting &&
        (existing->controller.kind != model::kRayCluster || existing->belongs_to(cluster.meta)))
      continue;
    all_exist = false;
    if (existing != nullptr) {
      report_taken(pass, *existing, "MTLSFailedToReconcile");
      continue;
    }
    const bool is_authority = ref.name == authority;
    const KeyRequest key =
        is_authority ? KeyRequest{render::authority_common_name(cluster)} : KeyRequest{"ray-node", authority};
    Action action{Create{.object = std::move(secret), .key = key}, ref.kind, "certificates"};
    if (is_authority && pass.pods.head_auth()["tls"].is_true())
      action.event = {.is_warning = true,
                      .reason = "MTLSFailedToReconcile",
                      .message = fmt::format("Secret {} was deleted, and has a new authority. New workers "
                                             "can join only once the running Pods are replaced",
                                             authority)};
    pass.plan.actions.push_back(std::move(action));
  }
  return all_exist;
}

void renew_certificates(ClusterPass& pass, Draining& draining) {
  // No timer is set: the periodic pass is soon enough, and helio diff would take the timer for part of an
  // edit.
  const Time now = pass.inputs.now;
  if (const PodView* head = pass.pods.head(); head != nullptr && head->has_expiring_certificate(now))
    renew_head(pass, *head);
  const Pods& workers = pass.pods.workers;
  // One at a time while there is time, and only while the cluster is whole.
  bool may_take_one =
      pass.head_is_ready() && std::ssize(workers) >= pass.cluster.spec.desired_worker_pods() &&
      std::ranges::all_of(
          workers, [](const PodView* pod) { return pod->ready && !pod->deleting && !pod->drain_until; });
  for (const PodView* pod : workers) {
    if (!pod->deleting && !pod->drain_until && pod->has_expiring_certificate(now) &&
        (std::exchange(may_take_one, false) || pod->has_expiring_certificate(now, 24h)))
      draining.retire(*pod, "its certificate from cert-manager runs out");
  }
}

void replace_workers_of_another_tls_mode(ClusterPass& pass, const Pods& workers) {
  if (!pass.head_is_ready()) return;
  const bool of_head = pass.pods.head()->tls != render::TlsSource::kNone;
  for (const PodView* pod : workers) {
    if (!pod->ready && (pod->tls != render::TlsSource::kNone) != of_head &&
        pass.reached(kept_until(pass, *pod)))
      pass.remove(*pod,
                  of_head ? "it has no certificate for its head" : "it uses TLS, and its head does not");
  }
}

}  // namespace helio::plan
