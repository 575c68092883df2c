#include "plan/cluster_redis.h"

#include <fmt/core.h>

#include "base/namespace_deletion.h"
#include "plan/cluster_nodes.h"
#include "plan/own_object.h"
#include "render/pod.h"
#include "render/redis.h"

namespace helio::plan {
namespace {

bool needs_cleanup(const ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  return pass.inputs.settings.clean_up_redis &&
         model::is_fault_tolerant(cluster.spec, cluster.meta.annotations) &&
         cluster.spec["gcsFaultToleranceOptions"]["backend"].text_or("redis") == "redis";
}

/// `failure` is empty if nothing is left behind.
void release(ClusterPass& pass, const std::string& failure = "") {
  Action action = set_finalizer(pass.cluster.meta, kRedisFinalizer, false);
  if (!failure.empty()) {
    action.event = {
        .is_warning = true,
        .reason = "ForceDeletedStuckCluster",
        .message = fmt::format("Redis was not cleaned up: {}. Delete the keys that start with RAY{}@",
                               failure, render::storage_namespace(pass.cluster))};
  }
  pass.plan.actions.push_back(std::move(action));
}

/// An earlier pass has stored what the API server said to the Job.
bool namespace_is_going(const model::RayCluster& cluster) {
  const model::Condition* ready = cluster.status.conditions.find(model::kReady);
  return ready != nullptr && blames_namespace_deletion(ready->message);
}

void start_job(ClusterPass& pass) {
  const render::Settings& settings = pass.inputs.settings.render;
  const Json head = render::ray_pod(pass.cluster, {.group = &pass.cluster.spec.head}, "", settings);
  pass.plan.actions.push_back(
      {Create{render::redis_cleanup_job(pass.cluster, head, settings)}, "RedisCleanupJob"});
}

}  // namespace

void keep_redis_finalizer(ClusterPass& pass) {
  if (needs_cleanup(pass) && !pass.cluster.meta.has_finalizer(kRedisFinalizer)) {
    pass.plan.actions.push_back(set_finalizer(pass.cluster.meta, kRedisFinalizer, true));
  }
}

void clean_up_redis(ClusterPass& pass) {
  const ObjectMeta& meta = pass.cluster.meta;
  if (!meta.has_finalizer(kRedisFinalizer)) return;
  const Companion* job = pass.inputs.surroundings.companion(
      {"batch/v1", "Job", meta.ref.ns, render::redis_cleanup_job_name(pass.cluster)});
  const Duration timeout = pass.options.redis_cleanup_timeout;
  if (!needs_cleanup(pass)) {
    release(pass);
  } else if (!pass.cluster.spec.head.ray_container().exists()) {
    release(pass, "the head has no container to do it with");
  } else if (job != nullptr && job->belongs_to(meta) && job->ending) {
    release(pass, job->ending->failure.empty()
                      ? ""
                      : fmt::format("Job {} failed: {}", job->ref.name, job->ending->failure));
  } else if (namespace_is_going(pass.cluster)) {
    release(pass, "no Job can start in a namespace that is being deleted");
  } else if (pass.reached(meta.deleted_at + timeout)) {
    const std::string what = pass.pods.heads.empty() ? "its cleanup Job" : "the head";
    release(pass, fmt::format("{} did not {} within {}", what,
                              job == nullptr && pass.pods.heads.empty() ? "start" : "end",
                              format_duration(timeout)));
  } else {
    // A head that still runs would write its keys again.
    if (job == nullptr && pass.pods.heads.empty()) start_job(pass);
    if (job != nullptr && !job->belongs_to(meta))
      keep_earlier(pass.plan.wake_at, pass.inputs.now + kLookAgainAfter);
    remove_all_pods(pass, "the cluster is being deleted");
    pass.plan.waiting_for = "Redis to be cleaned up";
    pass.set(model::kReady, false, "Deleting",
             pass.refusals.empty() ? "Waiting for " + pass.plan.waiting_for : pass.refusals.front().message);
  }
}

}  // namespace helio::plan
