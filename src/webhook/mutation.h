#pragma once

#include <functional>
#include <set>

#include "kube/api.h"
#include "render/pod/tpu.h"
#include "webhook/verdict.h"

namespace helio::webhook {

/// The mutating webhook that gives TPU Pods their identity. A Pod's slice and host index come from KubeRay's
/// labels. Without those, a free pair is chosen and made part of the Pod's name, so that the API server
/// rejects a second Pod with the same pair.
class Mutator {
 public:
  using ListPods = std::function<Task<std::vector<Json>>(kube::Selection)>;

  explicit Mutator(ListPods list_pods) : list_pods_(std::move(list_pods)) {}

  Task<Verdict> mutate(Json request);

 private:
  /// These three throw Error.
  Task<Json> with_identity(Json pod, model::TpuRequest request);
  Task<> refuse_while_replaced_hosts_run(ObjectMeta pod, layout::TpuHost host);
  Task<std::set<render::TpuPlace>> taken_places(std::string ns, layout::TpuHost host);

  ListPods list_pods_;
};

}  // namespace helio::webhook
