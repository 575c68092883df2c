#include "sim/pool_user.h"

#include "model/job/job.h"
#include "model/pool/pool.h"
#include "sim/oracle.h"
#include "support/check.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

ObjectRef pool_ref() { return {"heliostat.dev/v1alpha1", "RayClusterPool", "ns", "pool"}; }

}  // namespace

void PoolUser::create_all() {
  if (!stage_.server.find(pool_ref()))
    stage_.server.add(stored_pool("spec: {template: {workerGroupSpecs: []}}"));
}

void PoolUser::add_job() {
  stage_.server.add(
      stored_job(fmt::format("{{metadata: {{name: j{}}}, spec: {{submissionMode: {}, backoffLimit: 1, "
                             "shutdownAfterJobFinishes: true, rayClusterSpec: {{workerGroupSpecs: []}}}}}}",
                             jobs_++, stage_.dice.pick(Strings{"HTTPMode", "K8sJobMode"}))));
}

std::string PoolUser::edit() {
  const size_t choice = stage_.dice.below(10);
  if (choice < 4 && jobs_ < 9) {
    for (size_t more = 1 + stage_.dice.below(3); more > 0; --more) add_job();
    return "adds jobs";
  }
  if (choice == 4) {
    stage_.server.erase(pool_ref());
    create_all();
    return "recreates the pool";
  }
  const std::string changes = choice < 8 ? fmt::format("spec: {{size: {}}}", stage_.dice.below(4))
                                         : fmt::format("spec: {{template: {{rayVersion: 2.5{}.0}}}}",
                                                       stage_.dice.percent(70) ? 4 : 5);
  stage_.server.edit(pool_ref(), yaml(changes));
  return "edits the pool: " + changes;
}

void PoolUser::check_safety() {
  const auto& history = stage_.server.history();
  for (; checked_changes_ < history.size(); ++checked_changes_) {
    const auto& [deleted, object, meta, pod] = history[checked_changes_];
    const std::string cluster = JsonView(object)["status"]["rayClusterName"].text();
    if (!cluster.empty())
      require(named_by_.emplace(cluster, meta.ref.name).first->second == meta.ref.name,
              "two jobs have named " + cluster);
    if (meta.ref.kind != "RayCluster") continue;
    const std::string before = std::exchange(controllers_[meta.ref.uid], meta.controller.name);
    require(before.empty() || before == "pool" || before == meta.controller.name,
            meta.ref.name + " was taken from its job");
    require(!deleted || meta.controller.name == "pool" || named_by_.contains(meta.ref.name),
            meta.ref.name + " was deleted just as it was claimed");
  }
}

void PoolUser::check_outcome() const {
  const auto pool = model::RayClusterPool::from(must(stage_.server.find(pool_ref())));
  const int64_t wanted = stage_.settings.planning.render.batch_scheduler.empty() ? pool.size : 0;
  require(pool.status.ready == wanted, "the pool is not full");
  require(std::ssize(stage_.server.all("RayCluster")) == wanted, "a cluster was left behind");
  for (const Json& job : stage_.server.all("RayJob"))
    require(has_ended(model::RayJob::from(job).status.phase), "a job has not ended");
}

}  // namespace helio::testing
