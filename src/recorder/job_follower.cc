#include "recorder/job_follower.h"

#include "history/conclusion.h"
#include "recorder/cluster_follower.h"
#include "remote/reports/evidence.h"
#include "render/job/job.h"

namespace helio::recorder {
namespace {

using model::JobPhase;

constexpr Duration kTimeForClusterFollower = 5s;
/// A recorder that has just started has every cluster to look at.
constexpr Duration kTimeForFirstLook = 2min;

bool is_over(const model::RayJob& job) {
  const JobPhase phase = job.status.phase;
  return has_ended(phase) || phase == JobPhase::kRetrying || phase == JobPhase::kSuspending ||
         job.meta.deleting || attempt_key(job.status).empty();
}

}  // namespace

std::string attempt_key(const model::JobStatus& status) {
  return status.start_time ? status.cluster_name + " " + format_time(*status.start_time) : "";
}

bool JobFollower::has_run(JsonView ray_job) {
  const auto status = model::JobStatus::from(ray_job["status"]);
  return status.start_time || has_ended(status.phase) || status.phase == JobPhase::kValidationFailed;
}

Task<bool> JobFollower::describe(history::Record& record) {
  const auto job = model::RayJob::from(object());
  history::Archive& archive = context.copy.archive;
  if (job.status.end_time && !archive.index().get(record.scope, record.id)) {
    const bool is_unwanted = co_await archive.is_unwanted(record.scope, record.id, *job.status.end_time);
    if (is_unwanted) co_return false;
  }
  record.object_uid = history::job_uid_of(object());
  const history::Query earlier{.name = record.name, .object_uid = record.object_uid};
  const std::vector<history::Record> last = archive.index().find(earlier, {record.scope});
  const bool is_counted = job.status.phase == JobPhase::kFailed || job.status.phase == JobPhase::kRetrying;
  record.attempt = std::max<int64_t>(job.status.failed + (is_counted ? 0 : 1),
                                     last.empty() ? 1 : last.front().attempt + 1);
  if (record.attempt > 1) record.created_at = job.status.start_time.value_or(os::wall_now());
  record.note({record.created_at, record.attempt > 1 ? "Retried" : "Queued"});
  if (job.status.start_time) record.note({*job.status.start_time, "Started"});
  co_return true;
}

Task<> JobFollower::link(const model::RayJob& job) {
  const std::shared_ptr<ClusterFollower> newest = context.find_cluster(ref().ns, job.status.cluster_name);
  // The operator makes a cluster again if it is deleted before the job has been submitted.
  if (!cluster_ ||
      (newest && newest != cluster_ && !job.status.end_time && (!job_ || job_->in_ray().is_null()))) {
    if (job_) std::exchange(job_, nullptr)->abandon();
    cluster_ = newest;
  }
  // A cluster of that name may have been made after the job ended.
  if (cluster_ && job.status.end_time && cluster_->created_at() > *job.status.end_time) cluster_.reset();
  if (!cluster_) co_return;
  Strings& clusters = open_run()->record.clusters;
  if (std::ranges::count(clusters, cluster_->id()) == 0) clusters.push_back(cluster_->id());
  const std::string id = job.status.job_id.empty() ? job.spec.job_id : job.status.job_id;
  if (job_ || id.empty()) co_return;
  if (cluster_->is_starting())
    co_await os::race(cluster_->until_up_to_date(), os::sleep_for(kTimeForFirstLook));
  if (history::ClusterCopier* copier = cluster_->copier()) job_ = copier->claim(id, open_run());
}

void JobFollower::take_clusters_timeline() {
  history::Record& record = open_run()->record;
  for (const history::Moment& moment : cluster_ ? cluster_->timeline() : std::vector<history::Moment>()) {
    if (moment.at >= record.created_at && !is_one_of(moment.event, {"Created", "Ended"})) record.note(moment);
  }
}

Task<bool> JobFollower::step() {
  const auto job = model::RayJob::from(object());
  history::OpenRun& run = *open_run();
  run.set_entrypoint(job.spec.entrypoint);
  if (!job.status.job_id.empty()) run.record.submission_id = job.status.job_id;
  co_await link(job);
  // The command line creates a job's Secrets and ConfigMaps after the job.
  if (!job.status.dashboard_url.empty() && !std::exchange(has_started_, true) && recheck_manifest())
    co_return true;
  if (is_over(job) || is_gone()) co_return false;
  take_clusters_timeline();
  co_await keep_diagnosis(!job.status.ray_status.empty());
  co_return true;
}

Task<> JobFollower::gather(inspect::Evidence& evidence) {
  const os::Semaphore::Permit permit = co_await context.diagnoses.acquire();
  evidence = co_await remote::gather_evidence(context.client, evidence.object);
}

Task<> JobFollower::store_submitters_output(const inspect::Evidence& evidence) {
  history::OpenRun& run = *open_run();
  const history::LogName log{history::kDriverLogs, "submitter"};
  const bool has_log = co_await run.logs.has_any(log.node);
  if (has_log) co_return;
  JsonView newest;
  for (const JsonView pod : evidence.pods) {
    if (pod["metadata"]["labels"]["job-name"].exists() && pod["status"]["phase"].text() != "Pending" &&
        ObjectMeta::of(pod).created_at >= std::max(ObjectMeta::of(newest).created_at, run.record.created_at))
      newest = pod;
  }
  if (!newest.exists()) co_return;
  const StringMap options = {{"container", render::submitter_container_of(newest)["name"].text()}};
  co_await store_container_output(context.client, ObjectRef::of(newest), options, log, run);
}

Task<Time> JobFollower::finish() {
  history::OpenRun& run = *open_run();
  inspect::Evidence evidence{.object = object(), .now = os::wall_now()};
  const auto job = model::RayJob::from(evidence.object);
  std::vector<Task<>> last;
  last.push_back(gather(evidence));
  if (job_) last.push_back(job_->finish());
  if (cluster_)
    last.push_back(os::race(cluster_->until_up_to_date(), os::sleep_for(kTimeForClusterFollower)));
  take_clusters_timeline();
  co_await os::all(std::move(last));
  try {
    co_await store_submitters_output(evidence);
  } catch (const Error& error) {
    run.note_gap("The submitter's output", error.what());
  }
  if (!job_ && !job.status.ray_status.empty())
    run.note_gap("What Ray knows", "the cluster had gone before the recorder reached it");
  const Json in_ray = job_ ? job_->in_ray() : Json();
  const Time ended_at = std::max(job.status.end_time.value_or(evidence.now),
                                 ray::JobInfo::from(in_ray).end_time.value_or(Time()));
  take_clusters_timeline();
  // The status has whole seconds, and what comes later is the clean-up.
  std::erase_if(run.record.timeline,
                [&](const history::Moment& moment) { return moment.at > ended_at + 1s; });
  const bool is_suspended = job.status.phase == JobPhase::kSuspending || job.spec.suspended;
  history::conclude_ray_job(run, std::move(evidence), in_ray,
                            is_suspended ? "The RayJob was suspended before its job had ended"
                                         : "The RayJob was deleted before its job had ended");
  co_return std::max(ended_at, run.record.timeline.empty() ? ended_at : run.record.timeline.back().at);
}

}  // namespace helio::recorder
