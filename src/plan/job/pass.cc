#include "plan/job/pass.h"

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/cluster/lookup.h"
#include "plan/cluster/pods.h"
#include "plan/core/own_object.h"
#include "plan/job/running.h"
#include "render/job/job.h"

namespace helio::plan {

JobPass::JobPass(const model::RayJob& stored, JsonView stored_json, const Inputs& given)
    : Pass(stored, stored_json, given),
      cluster(find_cluster(given.observed, stored.meta.ref.ns, stored.status.cluster_name)),
      pods(cluster ? ClusterPods::of(cluster->meta, given) : ClusterPods()),
      submitter(given.observed.resource({"batch/v1", "Job", stored.meta.ref.ns, stored.meta.ref.name})),
      losses(Losses::stored_in(stored)) {}

void JobPass::wait_for(std::string what) {
  status.message = "Waiting for " + what;
  plan.waiting_for = std::move(what);
}

std::optional<JobQuery> JobPass::query() const {
  if (!cluster || job.status.job_id.empty()) return std::nullopt;
  std::optional<Head> head = reach_head(*cluster, pods, inputs.settings);
  if (!head) return std::nullopt;
  return JobQuery{.head = std::move(*head),
                  .job_id = job.status.job_id,
                  .submitter_ended = submitter_ending().has_value()};
}

const JobReport* JobPass::ask_ray() {
  plan.questions.job = query();
  const JobReport* report = plan.questions.job ? answer_to(*plan.questions.job, inputs.answers.job) : nullptr;
  if (!plan.questions.job) {
    note_silence(no_head_.message);
  } else if (report == nullptr) {
    plan.waiting_for = "the dashboard";
  } else if (report->answer == JobReport::Answer::kError) {
    note_silence(report->message);
  } else {
    return report;
  }
  return nullptr;
}

const JobReport* JobPass::ask_for(JobQuery::Purpose purpose) {
  std::optional<JobQuery> asked = query();
  if (!asked) return &no_head_;
  asked->purpose = purpose;
  plan.questions.job = asked;
  return answer_to(*asked, inputs.answers.job);
}

const JobReport* JobPass::stop() {
  const JobReport* report = ask_for(JobQuery::Purpose::kStopping);
  const bool may_run =
      report == nullptr || (report->answer == JobReport::Answer::kFound && !is_final(report->status));
  // Ray ignores a stop that comes before the job's supervisor exists, so one is not enough.
  if (may_run && plan.questions.job) send(StopJob{*plan.questions.job}, report, 3s);
  return report;
}

void JobPass::note_silence(const std::string& error) {
  const Time since =
      status.check_failing_since.value_or(std::chrono::floor<std::chrono::seconds>(inputs.now));
  const Duration limit = inputs.settings.status_check_limit;
  status.check_failing_since = since;
  plan.waiting_for = "the dashboard: " + error;
  if (status.ray_status.empty()) status.message = "Waiting for " + plan.waiting_for;
  if (reached(since + limit)) {
    fail("JobStatusCheckTimeoutExceeded",
         fmt::format("Ray's dashboard gave no answer for {} seconds: {}", limit / 1s, error));
  }
}

bool JobPass::has_submitter_job() const {
  const bool copies_log = job.options.keeps_log && has_ended(job.status.phase);
  return (job.spec.mode == model::SubmissionMode::kKubernetesJob || copies_log) && submitter != nullptr &&
         submitter->belongs_to(job.meta);
}

std::optional<Ending> JobPass::submitter_ending() const {
  if (job.spec.mode == model::SubmissionMode::kSidecar)
    return pods.head() != nullptr ? pods.head()->as_head->submitter : std::nullopt;
  if (!has_submitter_job()) return std::nullopt;
  // For a failed job, wait for the Job's own condition, which people check to see if submitting was at fault.
  // The wait is bounded, since a Job whose Pod has an injected proxy never gets that condition.
  constexpr Duration kTimeForTheVerdict = 10s;
  for (const ResourceView* pod : inputs.observed.resources_of(submitter->ref)) {
    if (!pod->ending || submitter->ending) continue;
    // Otherwise use the Pod's result, since the Job reports its own only once the Pod has been torn down.
    if (status.ray_status != "FAILED" || inputs.now >= pod->ending->at + kTimeForTheVerdict)
      return pod->ending;
  }
  return submitter->ending;
}

std::string JobPass::attempt() const {
  return fmt::format("{}/{}/", job.meta.ref.uid, job.status.cluster_name);
}

std::optional<std::string> JobPass::bound_to() const {
  const std::string recorded = lookup(job.meta.annotations, annotation::kSubmittedTo);
  return recorded.starts_with(attempt()) ? std::optional(recorded.substr(attempt().size())) : std::nullopt;
}

std::optional<std::string> JobPass::bind_to(const std::string& target) {
  std::optional<std::string> bound = bound_to();
  if (!bound)
    plan.actions.push_back({guarded_patch(job.meta, {"metadata", "annotations", annotation::kSubmittedTo},
                                          Json(attempt() + target))});
  return bound;
}

void JobPass::note_deaths() {
  if (!cluster) return;
  std::vector<Death> deaths = inputs.observed.past_deaths(cluster->meta.ref);
  for (const PodView* pod : inputs.observed.pods(job.meta.ref.ns, cluster->meta.ref.name)) {
    if (pod->death && pod->belongs_to(cluster->meta)) deaths.push_back(*pod->death);
  }
  Strings news;
  for (const Death& death : deaths) {
    const bool was_earlier = job.spec.selects_cluster && death.at < status.start_time;
    if (!was_earlier && losses.add(death)) news.push_back(describe(death));
  }
  if (!news.empty())
    store_losses(Event{.is_warning = true, .reason = "PodDied", .message = join(news, ". ")});
}

void JobPass::store_losses(std::optional<Event> event) {
  plan.actions.push_back({.request = guarded_patch(job.meta, {"metadata", "annotations", annotation::kLosses},
                                                   Json(losses.to_annotation(job))),
                          .sequence = "losses",
                          .event = std::move(event)});
}

void JobPass::fail(std::string reason, std::string_view message) {
  constexpr size_t kMaxEventBytes = 1000;
  const bool is_forgiven = losses.has_disruption() && losses.forgiven < job.options.disruption_retries &&
                           reason != "DeadlineExceeded";
  const bool hopeless = reason == "DeadlineExceeded" || reason == model::kAbandoned ||
                        reason == "JobStatusCheckTimeoutExceeded";
  status.reason = is_forgiven ? std::string(kDisrupted) : std::move(reason);
  status.message = fmt::format("{}{}{}", trim(message), losses.deaths.empty() ? "" : "\n", losses.text());
  status.failed += is_forgiven ? 0 : 1;
  status.end_time = inputs.now;
  const bool is_retried = is_forgiven || (!hopeless && status.failed <= job.spec.backoff_limit);
  status.phase = is_retried ? model::JobPhase::kRetrying : model::JobPhase::kFailed;
  plan.events.push_back({.is_warning = true,
                         .reason = status.reason,
                         .message = abbreviate_middle(status.message, kMaxEventBytes)});
}

void JobPass::fail_as_dead(std::string_view message) {
  // Deletion rules and queues read jobStatus, which would otherwise stay RUNNING for ever.
  if (!status.ray_status.empty()) status.ray_status = "FAILED";
  fail("AppFailed", message);
}

bool JobPass::fail_if_abandoned() {
  const std::optional<Duration> limit = job.options.submit_within;
  if (!limit || job.spec.mode != model::SubmissionMode::kInteractive || !status.ray_status.empty() ||
      !reached(job.meta.created_at + *limit))
    return false;
  fail(model::kAbandoned, "The command that was to submit the job has stopped waiting; run it again");
  return true;
}

void JobPass::complete() {
  status.phase = model::JobPhase::kComplete;
  status.end_time = inputs.now;
  if (status.ray_status == "SUCCEEDED") ++status.succeeded;
}

}  // namespace helio::plan
