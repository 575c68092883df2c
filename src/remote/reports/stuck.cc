#include "remote/reports/stuck.h"

#include "inspect/diagnosis.h"
#include "inspect/report.h"
#include "model/job/status.h"
#include "model/kinds.h"
#include "model/service/status.h"
#include "os/semaphore.h"
#include "remote/objects.h"
#include "remote/reports/evidence.h"

namespace helio::remote {
namespace {

bool is_well(const model::ClusterStatus& cluster) {
  return cluster.conditions.is_true(model::kReady) && !cluster.conditions.is_true(model::kReplicaFailure);
}

/// Goes by the status alone, since gathering evidence takes several requests.
bool needs_a_look(JsonView object) {
  const ObjectMeta meta = ObjectMeta::of(object);
  const JsonView status = object["status"];
  if (meta.ref.kind == model::kRayCluster &&
      is_one_of(meta.controller.kind, {model::kRayJob, model::kRayService}))
    return false;
  if (meta.deleting) return true;
  if (meta.ref.kind == model::kRayCluster) return !is_well(model::ClusterStatus::from(status));
  if (meta.ref.kind == model::kRayJob) {
    const auto job = model::JobStatus::from(status);
    return !has_ended(job.phase) && (job.ray_status != "RUNNING" || !is_well(job.cluster_status));
  }
  const auto service = model::ServiceStatus::from(status);
  return !service.conditions.is_true(model::kReady) || service.conditions.is_true(model::kStalled) ||
         !service.pending.cluster_name.empty() || !model::all_run(service.active.applications) ||
         !is_well(service.active.cluster_status);
}

Task<> report_on(kube::Client& client, os::Semaphore& turns, Json& object) {
  const os::Semaphore::Permit permit = co_await turns.acquire();
  const inspect::Evidence evidence = co_await gather_evidence(client, std::move(object));
  object = inspect::report(evidence);
}

/// A schedule or a pool that is refused makes no job or cluster that would show it.
Task<> add_stalled(kube::Client& client, kube::Selection selection, std::vector<Json>& reports) {
  std::vector<Json> objects;
  try {
    objects = co_await client.list(std::move(selection));
  } catch (const kube::ApiError& error) {
    if (!error.is_not_found() && error.code() != 403) throw;
  }
  for (Json& object : objects) {
    const inspect::Evidence evidence{.object = std::move(object), .now = os::wall_now()};
    if (inspect::diagnose(evidence).outlook == inspect::Diagnosis::Outlook::kStuck)
      reports.push_back(inspect::report(evidence));
  }
}

}  // namespace

Task<std::vector<Json>> reports_on_unwell(kube::Client& client, std::string ns) {
  constexpr size_t kAtOnce = 8;
  std::vector<Json> found;
  for (const std::string_view kind : {model::kRayCluster, model::kRayJob, model::kRayService}) {
    const size_t before = found.size();
    const kube::ListReceiver receiver{.begin = [&] { found.resize(before); },
                                      .add =
                                          [&](const Json& object) {
                                            if (needs_a_look(object))
                                              found.push_back(parse_json(to_json_text(object)));
                                          }};
    try {
      co_await client.list_into(all_of_kind(kind, ns), "", receiver);
    } catch (const kube::ApiError& error) {
      if (kind != model::kRayService || !error.is_not_found()) throw;
    }
  }
  os::Semaphore turns(kAtOnce);
  std::vector<Task<>> tasks;
  tasks.reserve(found.size());
  for (Json& object : found) tasks.push_back(report_on(client, turns, object));
  co_await os::all(std::move(tasks));
  co_await add_stalled(client, all_of_kind(model::kRayCronJob, ns), found);
  co_await add_stalled(client, all_of_kind(model::kRayClusterPool, ns), found);
  co_return found;
}

}  // namespace helio::remote
