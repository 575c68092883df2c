#pragma once

#include <functional>
#include <set>

#include "kube/api.h"
#include "render/pod/tpu.h"
#include "webhook/verdict.h"

namespace helio::webhook {

/// Gives TPU Pods their identity. A host of a slice has its place in KubeRay's labels. Any other Pod gets a
/// free one, and a name made from it, so that the API server refuses a second Pod for that place.
class Mutator {
 public:
  using ListPods = std::function<Task<std::vector<Json>>(kube::Selection)>;

  explicit Mutator(ListPods list_pods) : list_pods_(std::move(list_pods)) {}

  Task<Verdict> mutate(Json request);

 private:
  /// Throws Error, as do the others.
  Task<Json> with_identity(Json pod, model::TpuRequest request);
  Task<> refuse_while_replaced_hosts_run(ObjectMeta pod, layout::TpuHost host);
  Task<std::set<render::TpuPlace>> taken_places(std::string ns, layout::TpuHost host);

  ListPods list_pods_;
};

}  // namespace helio::webhook
