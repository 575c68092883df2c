#include "plan/planner.h"

#include "model/kinds.h"
#include "plan/cluster/cluster.h"
#include "plan/cron_job/cron_job.h"
#include "plan/job/job.h"
#include "plan/pool/pool.h"
#include "plan/service/service.h"

namespace helio::plan {

Plan plan_object(JsonView object, const Inputs& inputs) {
  const std::string kind = object["kind"].text();
  if (kind == model::kRayJob) return plan_job(object, inputs);
  if (kind == model::kRayService) return plan_service(object, inputs);
  if (kind == model::kRayClusterPool) return plan_pool(object, inputs);
  return kind == model::kRayCronJob ? plan_cron_job(object, inputs) : plan_cluster(object, inputs);
}

}  // namespace helio::plan
