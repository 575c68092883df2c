#include "plan/job/claim.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/cluster/lookup.h"
#include "plan/pool/pool.h"
#include "render/pool.h"
#include "render/scheduler.h"

namespace helio::plan {
namespace {

constexpr const char* kClaimInDoubt = "ClaimInDoubt";

/// Jobs under Kueue or a batch scheduler cannot claim: their Pods must be admitted or placed as a whole.
bool may_claim(const JobPass& pass) {
  return !pass.job.spec.selects_cluster &&
         !render::is_queued(pass.job.meta.labels, pass.inputs.settings.render);
}

void count(JobPass& pass, std::string_view metric, const std::string& pool) {
  pass.plan.increments.push_back({metric, {{"namespace", pass.job.meta.ref.ns}, {"pool", pool}}});
}

/// Returns true while it is claiming a kept cluster. The cluster must name the job too, or any job could take
/// any cluster.
bool is_claiming_kept_cluster(JobPass& pass) {
  // The cache may show the new job before it shows that the cluster is free.
  constexpr Duration kTimeToClaim = 10s;
  const ObjectMeta& job = pass.job.meta;
  const std::optional<model::RayCluster> kept =
      find_cluster(pass.inputs.observed, job.ref.ns, lookup(job.annotations, annotation::kKeptCluster));
  if (!kept || kept->meta.deleting) return false;
  if (!kept->meta.controller.uid.empty() ||
      lookup(kept->meta.annotations, annotation::kKeptFor) != job.ref.name || !pass.inputs.refusals.empty())
    return !pass.reached(job.created_at + kTimeToClaim);
  if (!may_claim(pass)) {
    pass.plan.actions.push_back({Delete{kept->meta.ref}, "RayCluster", "kept", "a queued job cannot use it"});
    return false;
  }
  Json changes = render::claim(*kept, pass.job, pass.inputs.settings.render);
  for (const char* key :
       {annotation::kKeptFor, annotation::kClaimedFrom, annotation::kIdleTimeout, annotation::kIdleAction}) {
    if (!job.annotations.contains(key)) value_at(changes, {"metadata", "annotations", key}) = nullptr;
  }
  pass.plan.actions.push_back({.request = Patch{kept->meta.ref, std::move(changes)}, .why = "it is claimed"});
  return true;
}

}  // namespace

std::string claimed_cluster(JobPass& pass) {
  for (const model::RayCluster& cluster : clusters_controlled_by(pass.inputs.observed, pass.job.meta.ref)) {
    const std::string pool = lookup(cluster.meta.annotations, annotation::kClaimedFrom);
    if (cluster.meta.deleting) continue;
    if (cluster.meta.ref.name == lookup(pass.job.meta.annotations, annotation::kKeptCluster))
      return cluster.meta.ref.name;
    if (pool.empty()) continue;
    count(pass, "helio_pool_hits_total", pool);
    pass.plan.events.push_back(
        {.reason = "ClaimedRayCluster",
         .message = fmt::format("Claimed RayCluster {} from the pool {}", cluster.meta.ref.name, pool)});
    return cluster.meta.ref.name;
  }
  return "";
}

bool is_claiming(JobPass& pass) {
  const Inputs& inputs = pass.inputs;
  // A refused claim must not delay the job, but a claim with an unknown outcome must not leak the cluster.
  if (std::ranges::any_of(inputs.refusals, &Refusal::may_have_succeeded)) {
    pass.status.reason = kClaimInDoubt;
    pass.status.message = "Waiting to see whether a claim on a pool has landed";
    return true;
  }
  if (is_claiming_kept_cluster(pass)) return true;
  if (!may_claim(pass)) return false;
  const bool has_tried = !inputs.refusals.empty() || pass.job.status.reason == kClaimInDoubt;
  std::string empty_pool;
  for (const model::RayClusterPool& pool : parse_all<model::RayClusterPool>(
           inputs.observed.named_like(model::kRayClusterPool, pass.job.meta.ref.ns, ""))) {
    if (pool.meta.deleting || !render::suits(pool, pass.job, inputs.settings.render)) continue;
    std::vector<model::RayCluster> spares = clusters_controlled_by(inputs.observed, pool.meta.ref);
    std::erase_if(spares, [&](const model::RayCluster& spare) { return !is_claimable(spare, pool, inputs); });
    empty_pool = pool.meta.ref.name;
    if (spares.empty() || has_tried) continue;
    // Pick at random, so that concurrent jobs rarely compete for the same spare.
    const model::RayCluster& spare = spares[std::hash<std::string>()(inputs.entropy) % spares.size()];
    pass.plan.actions.push_back(
        {.request = Patch{spare.meta.ref, render::claim(spare, pass.job, inputs.settings.render)},
         .why = "it is claimed"});
    return true;
  }
  if (empty_pool.empty()) return false;
  count(pass, "helio_pool_misses_total", empty_pool);
  pass.plan.events.push_back(
      {.reason = "PoolIsEmpty",
       .message = fmt::format("The pool {} {}, so a new one is started", empty_pool,
                              has_tried ? "would not give up a cluster" : "has no cluster ready")});
  return false;
}

}  // namespace helio::plan
