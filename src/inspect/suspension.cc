#include "inspect/suspension.h"

#include <fmt/format.h>

#include "model/job/job.h"
#include "model/kinds.h"

namespace helio::inspect {

std::string why_not_switched(JsonView object, bool suspends, const std::string& place) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const std::string self = to_lower(meta.ref.kind) + "/" + meta.ref.name;
  if (meta.ref.kind == model::kRayClusterPool) return "a pool cannot be suspended; set its size to 0 instead";
  if (meta.labels.contains("kueue.x-k8s.io/queue-name") && meta.controller.uid.empty() &&
      meta.ref.kind != model::kRayCronJob)
    return fmt::format("Kueue decides when {} runs; to hold it, set spec.active to false in its Workload",
                       self);
  if (meta.controller.kind == model::kRayService || meta.controller.kind == model::kRayClusterPool)
    return fmt::format("{} belongs to {}/{}; name that instead", self, to_lower(meta.controller.kind),
                       meta.controller.name);
  if (meta.ref.kind != model::kRayJob || !suspends) return "";
  const auto spec = model::JobSpec::from(object["spec"]);
  if (spec.selects_cluster || spec.mode == model::SubmissionMode::kInteractive)
    return fmt::format("{} could not be resumed, since {}; to end it: helio job stop {}{}", self,
                       spec.selects_cluster ? "it has no cluster of its own"
                                            : "Kubernetes does not have its code (as it would with --detach)",
                       meta.ref.name, place);
  if (!spec.shutdown_after_finish)
    return "only a RayJob with shutdownAfterJobFinishes can be suspended, and a run with --keep has none";
  return "";
}

}  // namespace helio::inspect
