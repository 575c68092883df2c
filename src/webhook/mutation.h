#pragma once

#include <functional>
#include <map>
#include <set>

#include "base/time.h"
#include "kube/api.h"
#include "render/tpu.h"
#include "webhook/verdict.h"

namespace helio::webhook {

/// Gives TPU Pods their identity. A host of a slice has its place in KubeRay's labels. Any other Pod gets a
/// free one, and a name made from it, so that the API server refuses a second Pod for that place.
class Mutator {
 public:
  using ListPods = std::function<Task<std::vector<Json>>(kube::Selection)>;

  Mutator(ListPods list_pods, std::function<Instant()> now)
      : list_pods_(std::move(list_pods)), now_(std::move(now)) {}

  Task<Verdict> mutate(Json request);

 private:
  /// Throws Error, as do the others.
  Task<Json> with_identity(Json pod, model::TpuRequest request, bool is_dry_run);
  Task<std::set<render::TpuPlace>> taken_places(std::string ns, layout::TpuHost host);

  ListPods list_pods_;
  std::function<Instant()> now_;
  /// Places that were just given out, whose Pods may not be stored yet. This only spares KubeRay a retry.
  std::map<std::pair<std::string, render::TpuPlace>, Instant> promised_;
};

}  // namespace helio::webhook
