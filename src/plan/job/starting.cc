#include "plan/job/starting.h"

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/core/own_object.h"
#include "plan/core/owned_resources.h"
#include "render/job/job.h"
#include "render/network/services.h"

namespace helio::plan {
namespace {

using model::JobPhase;
using model::SubmissionMode;

/// Points the head Service named after the RayJob at this attempt's cluster. Returns true once it does.
bool point_alias_at(const model::RayCluster& cluster, JobPass& pass) {
  Json alias = render::head_service_alias(pass.job.meta, cluster, pass.inputs.settings.render);
  if (const PodView* head = pass.pods.head()) select_running_head(*head, alias);
  const ResourceView* existing = pass.inputs.observed.resource(ObjectRef::of(alias));
  if (existing == nullptr) {
    pass.plan.actions.push_back({Create{std::move(alias)}, "Service", "alias"});
    return false;
  }
  // The name may be taken, such as by a RayCluster named like this job. The job can run without the alias.
  if (!existing->belongs_to(pass.job.meta)) return true;
  const Json live = existing->content.empty() ? Json() : parse_json(existing->content);
  const JsonView selector = JsonView(live)["spec"]["selector"];
  const JsonView wanted = JsonView(alias)["spec"]["selector"];
  const bool is_pointed = existing->selected_cluster == cluster.meta.ref.name;
  if (is_pointed && (!selector.exists() || selector.json() == wanted.json())) return true;
  Json changes;
  value_at(changes, {"spec", "ports"}) = JsonView(alias)["spec"]["ports"].json();
  for (const auto& label : selector.members()) value_at(changes, {"spec", "selector", label.key()}) = nullptr;
  for (const auto& label : wanted.members())
    value_at(changes, {"spec", "selector", label.key()}) = label.value();
  pass.plan.actions.push_back({Patch{existing->ref, std::move(changes)}, "Service", "alias"});
  return is_pointed;
}

/// Kubernetes restarts a lost submitter, perhaps after the head was replaced. The submitter is told which Ray
/// session to submit to, so that it cannot run the job a second time.
void create_submitter(const model::RayCluster& cluster, JobPass& pass) {
  const JobReport* report = pass.ask_ray();
  if (report == nullptr) return;
  pass.status.check_failing_since.reset();
  const std::string session =
      report->answer == JobReport::Answer::kFound ? render::kNoSession : report->session;
  pass.plan.actions.push_back(
      {Create{render::submitter_job(pass.job, cluster, session, pass.inputs.settings.render,
                                    pass.pods.head_auth())},
       "RayJobSubmitter"});
}

/// Returns whether the submitter exists.
bool start_submitter(const model::RayCluster& cluster, JobPass& pass) {
  if (pass.submitter == nullptr) {
    create_submitter(cluster, pass);
    return false;
  }
  if (pass.submitter->belongs_to(pass.job.meta)) return true;
  pass.look_again_soon();
  pass.wait_for(fmt::format("Job {}, which belongs to something else, to go", pass.job.meta.ref.name));
  return false;
}

void wake(const model::RayCluster& cluster, JobPass& pass) {
  pass.plan.actions.push_back(
      {.request = guarded_patch(cluster.meta, {"spec"}, model::resuming_changes(cluster.spec.json)),
       .sequence = "wake",
       .event =
           Event{.reason = "ResumedRayCluster",
                 .message = fmt::format("Resumed RayCluster {}, which was idle", cluster.meta.ref.name)}});
}

bool has_enough_workers(const JobPass& pass, const model::RayCluster& cluster) {
  if (cluster.status.state == model::kStateReady) return true;
  if (!pass.job.options.starts_at_minimum || cluster.spec.suspended ||
      !cluster.status.conditions.is_true(model::kHeadPodReady))
    return false;
  return std::ranges::all_of(cluster.spec.workers, [&](const model::GroupSpec& group) {
    const auto is_there = [&](const PodView* pod) {
      return pod->group == group.name && pod->ready && !pod->deleting && !pod->drain_until;
    };
    return group.suspended ||
           std::ranges::count_if(pass.pods.workers, is_there) >= group.min_replicas * group.hosts;
  });
}

void obtain_cluster(JobPass& pass) {
  if (!pass.job.spec.selects_cluster) {
    pass.plan.actions.push_back(
        {Create{render::job_cluster(pass.job, pass.inputs.settings.render)}, "RayCluster"});
    return;
  }
  pass.wait_for(fmt::format("RayCluster {}, which does not exist", pass.status.cluster_name));
  if (pass.status_changed()) pass.warn("RayClusterNotFound", pass.status.message);
}

}  // namespace

void initialize(JobPass& pass) {
  const model::JobSpec& spec = pass.job.spec;
  if (!pass.cluster) {
    obtain_cluster(pass);
    return;
  }
  const model::RayCluster& cluster = *pass.cluster;
  pass.status.message.clear();
  if (cluster.was_suspended_when_idle()) wake(cluster, pass);
  if (!spec.selects_cluster && !point_alias_at(cluster, pass)) return;
  // A sidecar does not wait for the workers, so its job may end before they are ready.
  const bool has_run = spec.mode == SubmissionMode::kSidecar && pass.submitter_ending();
  if (!has_run && (!has_enough_workers(pass, cluster) || cluster.meta.deleting)) {
    pass.wait_for(fmt::format("RayCluster {}: {}", cluster.meta.ref.name,
                              cluster.meta.deleting ? "It is being deleted" : why_not_ready(cluster.status)));
    return;
  }
  if (spec.mode == SubmissionMode::kKubernetesJob && !start_submitter(cluster, pass)) return;
  pass.status.dashboard_url = render::dashboard_url(cluster, pass.inputs.settings.render);
  pass.status.phase = spec.mode == SubmissionMode::kInteractive ? JobPhase::kWaiting : JobPhase::kRunning;
}

void supervise_sidecar(JobPass& pass) {
  const PodView* head = pass.pods.head();
  const bool is_alive = head != nullptr && head->phase != PodView::Phase::kEnded;
  std::optional<std::string> bound = pass.bound_to();
  if (!bound && is_alive && head->ready && !head->deleting) bound = pass.bind_to(head->uid);
  const bool was_started = bound || pass.status.phase == JobPhase::kRunning;
  if (was_started && (!is_alive || bound.value_or(head->uid) != head->uid)) {
    pass.fail_as_dead("The head Pod, in which the job ran, is gone");
  } else if (bound && !head->may_submit && !head->deleting) {
    const ObjectRef pod{"v1", "Pod", pass.job.meta.ref.ns, head->name, head->uid};
    pass.plan.actions.push_back({metadata_patch(pod, "annotations", annotation::kMaySubmit, "true")});
  }
}

bool keep_pod_group(JobPass& pass) {
  const render::Settings& settings = pass.inputs.settings.render;
  const std::optional<Json> empty = render::job_pod_group(pass.job, nullptr, settings);
  if (!empty || pass.job.spec.selects_cluster) return true;
  const bool is_starting = !pass.cluster && pass.job.status.phase == JobPhase::kInitializing;
  if (!is_starting && pass.inputs.observed.resource(ObjectRef::of(*empty)) == nullptr &&
      (!pass.cluster || has_ended(pass.job.status.phase)))
    return true;

  std::optional<model::RayCluster> cluster =
      is_starting ? model::RayCluster::from(render::job_cluster(pass.job, settings)) : pass.cluster;
  const model::ClusterSpec* needed = cluster && !cluster->meta.deleting ? &cluster->spec : nullptr;
  const SyncState sync_state =
      keep_object(pass.job.meta, render::job_pod_group(pass.job, needed, settings).value_or(*empty),
                  pass.inputs, pass.plan);
  if (is_starting && sync_state == SyncState::kTaken)
    pass.wait_for(
        fmt::format("PodGroup {}, which belongs to something else, to go", ObjectRef::of(*empty).name));
  return !is_starting || sync_state == SyncState::kAsWanted;
}

}  // namespace helio::plan
