#include "history/pod_amounts.h"

#include <array>

#include "model/cluster/cluster.h"
#include "model/kinds.h"
#include "render/pod/amounts.h"

namespace helio::history {
namespace {

/// The node labels by which Pods choose a GPU model.
constexpr std::array kModelLabels = {"nvidia.com/gpu.product", "cloud.google.com/gke-accelerator",
                                     "karpenter.k8s.aws/instance-gpu-name", "k8s.amazonaws.com/accelerator",
                                     "accelerator"};

}  // namespace

Resources resources_held_by(JsonView pod) {
  constexpr double kGibibyte = 1 << 30;
  render::Amounts amounts;
  render::add_requests(pod, 1, amounts);
  const render::Totals totals = render::totals_of(amounts);
  Resources held = {{kCpu, totals.cpus}, {kMemory, totals.memory / kGibibyte}};
  std::string model;
  for (const char* label : kModelLabels)
    model = model.empty() ? pod["spec"]["nodeSelector"][label].text() : model;
  for (const auto& [name, amount] : amounts) {
    if (model::is_gpu_resource(name) && !amount.is_zero())
      held[kGpuPrefix + (model.empty() ? name : model)] += amount.to_double();
  }
  return held;
}

double gpus_in(const Resources& resources) {
  double gpus = 0;
  for (const auto& [name, amount] : resources) gpus += name.starts_with(kGpuPrefix) ? amount : 0;
  return gpus;
}

std::string workload_of(JsonView cluster) {
  const ControllerRef owner = ControllerRef::of(cluster);
  if (model::find_kind(owner.kind) == nullptr) return "raycluster/" + ObjectRef::of(cluster).name;
  return to_lower(owner.kind) + "/" + owner.name;
}

}  // namespace helio::history
