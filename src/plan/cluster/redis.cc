#include "plan/cluster/redis.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/kinds.h"
#include "plan/cluster/policies.h"
#include "plan/core/own_object.h"
#include "render/pod/pod.h"
#include "render/redis.h"

namespace helio::plan {
namespace {

bool needs_cleanup(const ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  return pass.inputs.settings.clean_up_redis && model::uses_redis(cluster.spec, cluster.meta.annotations);
}

/// Removes the finalizer. A non-empty `failure` says why keys are left in Redis, and gives a warning event.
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

/// The reason with which a pass records that the cleanup Job was refused as the namespace is terminating.
constexpr const char* kNamespaceTerminating = "NamespaceTerminating";

/// The other clusters that keep their state under the same keys.
std::vector<model::RayCluster> sharers_of(const ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  const bool is_set_by_variable = cluster.spec.head.sets_env(render::kStorageVariable) &&
                                  render::storage_namespace(cluster) == cluster.meta.ref.uid;
  // Search the text first, to avoid parsing every cluster.
  const std::string clue =
      to_json_text(Json(is_set_by_variable ? render::kStorageVariable : render::storage_namespace(cluster)));
  StoredObjects candidates = pass.inputs.observed.all(model::kRayCluster);
  std::erase_if(candidates, [&](const StoredObject* one) { return !contains(one->without_status, clue); });
  std::vector<model::RayCluster> others = parse_all<model::RayCluster>(candidates);
  std::erase_if(others, [&](const model::RayCluster& other) {
    return other.meta.ref.uid == cluster.meta.ref.uid ||
           !model::uses_redis(other.spec, other.meta.annotations) || !render::share_storage(cluster, other);
  });
  return others;
}

const ResourceView* cleanup_job_of(const model::RayCluster& cluster, const Inputs& inputs) {
  return inputs.observed.resource(
      {"batch/v1", "Job", cluster.meta.ref.ns, render::redis_cleanup_job_name(cluster)});
}

/// Skips the cleanup, and returns true, if a live cluster shares the keys. The last cluster removes them.
bool leave_keys_to_a_sharer(ClusterPass& pass) {
  const std::vector<model::RayCluster> others = sharers_of(pass);
  const auto user =
      std::ranges::find_if(others, [](const model::RayCluster& other) { return !other.meta.deleting; });
  if (user == others.end()) return false;
  release(pass);
  pass.plan.actions.back().event = {
      .reason = "KeptRedisKeys",
      .message = fmt::format("Left the keys that start with RAY{}@, since another RayCluster uses them",
                             render::storage_namespace(pass.cluster))};
  return true;
}

/// Checks the Job's Pod, because an injected proxy sidecar may keep the Job from ever completing.
bool has_cleanup_succeeded(const ClusterPass& pass, const ResourceView& job) {
  const ObjectRef& ref = pass.cluster.meta.ref;
  return std::ranges::any_of(pass.inputs.observed.pods(ref.ns, ref.name), [&](const PodView* pod) {
    return !pod->is_head && !pod->is_worker && pod->has_succeeded && pod->created_at >= job.created_at;
  });
}

void start_job(ClusterPass& pass) {
  const render::Settings& settings = pass.inputs.settings.render;
  // The Job only talks to Redis, and the token's Secret may be gone already, so turn auth off.
  Json no_auth;
  array_at(no_auth, {"env"})
      .emplace_back(JsonObject{{"name", model::kAuthModeVariable}, {"value", "disabled"}});
  const Json head = render::ray_pod(pass.cluster, {.group = &pass.cluster.spec.head}, "", settings, no_auth);
  pass.plan.actions.push_back(
      {Create{render::redis_cleanup_job(pass.cluster, head, settings)}, "RedisCleanupJob"});
}

void await_cleanup(ClusterPass& pass, const ResourceView* job) {
  // A head that still runs would write its keys again.
  if (job == nullptr && pass.pods.heads.empty()) start_job(pass);
  if (job != nullptr && !job->belongs_to(pass.cluster.meta)) pass.look_again_soon();
  remove_all_pods(pass, "the cluster is being deleted");
  pass.plan.waiting_for = "Redis to be cleaned up";
  const bool is_terminating =
      std::ranges::count(pass.refusals, RefusalCause::kNamespaceTerminating, &Refusal::cause) > 0;
  pass.set(model::kReady, false, is_terminating ? kNamespaceTerminating : "Deleting",
           pass.refusals.empty() ? "Waiting for " + pass.plan.waiting_for : pass.refusals.front().message);
}

}  // namespace

void keep_redis_finalizer(ClusterPass& pass) {
  if (needs_cleanup(pass) && !pass.cluster.meta.has_finalizer(kRedisFinalizer)) {
    pass.plan.actions.push_back(set_finalizer(pass.cluster.meta, kRedisFinalizer, true));
  }
}

bool awaits_cleanup_of_its_keys(ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  const bool is_pinned = render::storage_namespace(cluster) != cluster.meta.ref.uid ||
                         cluster.spec.head.sets_env(render::kStorageVariable);
  if (!is_pinned || !model::uses_redis(cluster.spec, cluster.meta.annotations)) return false;
  const bool must_wait = std::ranges::any_of(sharers_of(pass), [&](const model::RayCluster& other) {
    return other.meta.deleting && other.meta.has_finalizer(kRedisFinalizer);
  });
  if (must_wait) pass.look_again_soon();
  return must_wait;
}

void clean_up_redis(ClusterPass& pass) {
  const ObjectMeta& meta = pass.cluster.meta;
  if (!meta.has_finalizer(kRedisFinalizer)) return;
  const ResourceView* job = cleanup_job_of(pass.cluster, pass.inputs);
  const bool has_job = job != nullptr && job->belongs_to(meta);
  if (!has_job && needs_cleanup(pass) && leave_keys_to_a_sharer(pass)) return;
  const Duration timeout = pass.options.redis_cleanup_timeout;
  if (!needs_cleanup(pass) || (has_job && has_cleanup_succeeded(pass, *job))) {
    release(pass);
  } else if (!pass.cluster.spec.head.ray_container().exists()) {
    release(pass, "the head has no container to do it with");
  } else if (has_job && job->ending) {
    release(pass, job->ending->failure.empty()
                      ? ""
                      : fmt::format("Job {} failed: {}", job->ref.name, job->ending->failure));
  } else if (pass.cluster.status.conditions.has_reason(model::kReady, kNamespaceTerminating)) {
    release(pass, "no Job can start in a namespace that is being deleted");
  } else if (pass.reached(meta.deleted_at + timeout)) {
    const std::string what = pass.pods.heads.empty() ? "its cleanup Job" : "the head";
    release(pass, fmt::format("{} did not {} within {}", what,
                              job == nullptr && pass.pods.heads.empty() ? "start" : "end",
                              format_duration(timeout)));
  } else {
    await_cleanup(pass, job);
  }
}

}  // namespace helio::plan
