#include "run/kubernetes/job_lifetime.h"

#include <algorithm>

#include "model/annotations.h"
#include "model/job/job.h"
#include "remote/head.h"
#include "remote/objects.h"

namespace helio::run::kubernetes {
namespace {

constexpr Duration kHeadStaysFor = 10min;
constexpr Duration kOutputsStayFor = 24h;
constexpr Duration kTimeToSubmit = 2min;
/// The limit for a user who may not edit RayJobs, and so cannot extend `kTimeToSubmit`.
constexpr Duration kFixedTimeToSubmit = 24h;

constexpr Duration kFirstRenewal = 5s;
constexpr Duration kRenewalPeriod = 30s;
constexpr Duration kHeadStart = 1min;

Json annotation(const char* key, Json value) {
  Json changes;
  value_at(changes, {"metadata", "annotations", key}) = std::move(value);
  return changes;
}

/// Keeps adding the elapsed time to these annotations. They hold durations, so no clocks need agree.
Task<> keep_prolonging(kube::Client& client, ObjectRef ray_job, std::vector<const char*> keys) {
  const Time began = os::wall_now();
  std::optional<StringMap> at_first;
  for (Duration pause = kFirstRenewal;;) {
    co_await os::sleep_for(std::exchange(pause, kRenewalPeriod));
    try {
      if (!at_first) {
        const Json object = co_await remote::fetch(client, ray_job);
        at_first = ObjectMeta::of(object).annotations;
      }
      Json changes;
      for (const char* key : keys) {
        if (const std::optional<Duration> limit = parse_duration(lookup(*at_first, key)))
          merge_patch(changes,
                      annotation(key, Json(format_duration(*limit + (os::wall_now() - began) + kHeadStart))));
      }
      if (!changes.is_null()) co_await client.patch(ray_job, changes);
    } catch (const Error&) {
      pause = kFirstRenewal;
    }
  }
}

Task<bool> has_lost_its_head(kube::Client& client, ObjectRef ray_job) {
  try {
    remote::Head head(client, std::move(ray_job));
    const bool is_running = co_await head.is_running();
    co_return !is_running;
  } catch (const Error&) {
    co_return false;
  }
}

}  // namespace

bool has_our_operator(const model::RayJob& job) {
  return job.meta.annotations.contains(annotation::kRanWorkHash);
}

void plan_cleanup(Json& ray_job, const Lifetime& lifetime) {
  const auto spec = model::JobSpec::from(JsonView(ray_job)["spec"]);
  if (!spec.cluster || spec.selects_cluster) return;
  const auto annotate = [&](const char* key, const std::string& value) {
    merge_patch(ray_job, annotation(key, Json(value)));
  };
  const auto delete_after = [&](int64_t seconds) {
    merge_patch(value_at(ray_job, {"spec"}),
                JsonObject{{"shutdownAfterJobFinishes", true}, {"ttlSecondsAfterFinished", seconds}});
  };
  if (lifetime.idle_time || lifetime.ttl_seconds) {
    for (const char* field : {"shutdownAfterJobFinishes", "ttlSecondsAfterFinished", "deletionStrategy"})
      object_at(ray_job, {"spec"}).erase(field);
    for (const char* key : {annotation::kReleaseGpus, annotation::kIdleTimeout, annotation::kIdleAction})
      object_at(ray_job, {"metadata", "annotations"}).erase(key);
  }
  if (lifetime.idle_time) {
    annotate(annotation::kIdleTimeout, format_duration(*lifetime.idle_time));
    annotate(annotation::kIdleAction, "Delete");
  } else if (lifetime.ttl_seconds) {
    delete_after(*lifetime.ttl_seconds);
  } else if (!spec["shutdownAfterJobFinishes"].exists() && !spec["deletionStrategy"].exists() &&
             !ObjectMeta::of(ray_job).annotations.contains(annotation::kIdleTimeout)) {
    delete_after(kHeadStaysFor / 1s);
    annotate(annotation::kReleaseGpus, "true");
  }
  annotate(annotation::kKeepLog, "true");
  const model::JobOptions options = model::RayJob::from(ray_job).options;
  annotate(annotation::kKeepOutputs, format_duration(options.keep_outputs.value_or(kOutputsStayFor)));
  annotate(annotation::kKeepOutputsOnGpus, format_duration(options.keep_outputs_on_gpus));
}

void stop_keeping_outputs(Json& ray_job) {
  if (!JsonView(ray_job)["metadata"]["annotations"].exists()) return;
  for (const char* key : {annotation::kKeepOutputs, annotation::kKeepOutputsOnGpus})
    object_at(ray_job, {"metadata", "annotations"}).erase(key);
}

std::string describe_cleanup(JsonView ray_job) {
  const auto job = model::RayJob::from(ray_job);
  if (!job.spec.cluster || job.spec.selects_cluster) return "";
  if (job.spec["deletionStrategy"].exists())
    return "The cluster and its files go as its deletionStrategy says";
  const std::string ttl = format_duration(job.spec.ttl_after_finish);
  if (job.options.releases_gpus && has_our_operator(job)) {
    return fmt::format("{}. To keep a cluster and its other files, give --keep 1h",
                       job.spec.cluster->head.has_accelerators()
                           ? "The cluster goes at the job's end"
                           : fmt::format("The workers go at the job's end, and the head {} later", ttl));
  }
  if (job.spec.shutdown_after_finish)
    return fmt::format("The cluster and its files go {} after the job's end", ttl);
  const std::string idle_time = lookup(job.meta.annotations, annotation::kIdleTimeout);
  if (!idle_time.empty() && has_our_operator(job))
    return fmt::format(
        "The cluster stays, with its files, until it has been idle for {}, or until: helio delete -n {} {}",
        idle_time, job.meta.ref.ns, remote::reference_to(job.meta.ref));
  return fmt::format("The cluster stays, with its files, until: helio delete -n {} {}", job.meta.ref.ns,
                     remote::reference_to(job.meta.ref));
}

std::string describe_wait_for_outputs(JsonView ray_job) {
  const auto job = model::RayJob::from(ray_job);
  const bool goes_by_spec = job.spec.shutdown_after_finish || job.spec["deletionStrategy"].exists();
  if (!job.spec.cluster || !goes_by_spec || !job.options.keep_outputs || !has_our_operator(job))
    return describe_cleanup(ray_job);
  const std::string on_gpus =
      format_duration(std::min(*job.options.keep_outputs, job.options.keep_outputs_on_gpus));
  if (job.spec.cluster->head.has_accelerators())
    return fmt::format("Output files stay on the cluster for {} after the job's end", on_gpus);
  return fmt::format("Output files stay for {} after the job's end, or {} if the job ran on a worker",
                     format_duration(*job.options.keep_outputs), on_gpus);
}

Task<std::string> reminder_of_outputs(kube::Client& client, Json ray_job) {
  const auto job = model::RayJob::from(ray_job);
  if (!job.options.keep_outputs || job.status.ray_status.empty()) co_return "";
  const bool is_lost = co_await has_lost_its_head(client, job.meta.ref);
  if (is_lost) co_return "";
  co_return fmt::format(
      "Any output files of RayJob {0} are still on its cluster; fetch them with: helio job outputs -n {1} "
      "{0}",
      job.meta.ref.name, job.meta.ref.ns);
}

Task<> limit_the_wait(kube::Client& client, Json& ray_job) {
  ObjectRef absent = ObjectRef::of(ray_job);
  // No RayJob can have this name, so the answer only tells whether edits are allowed.
  absent.name = "0.permission-check";
  Duration limit = kTimeToSubmit;
  try {
    co_await client.patch(absent, JsonObject());
  } catch (const kube::ApiError& error) {
    if (error.code() == 403) limit = kFixedTimeToSubmit;
  }
  merge_patch(ray_job, annotation(annotation::kSubmitWithin, Json(format_duration(limit))));
}

Task<> keep_waiting(kube::Client& client, ObjectRef ray_job) {
  return keep_prolonging(client, std::move(ray_job), {annotation::kSubmitWithin});
}

Task<> fetch_and_release(kube::Client& client, ObjectRef ray_job, ray::Dashboard dashboard, Outputs& outputs,
                         const os::Console& console) {
  const bool is_lost = co_await has_lost_its_head(client, ray_job);
  if (is_lost) co_return outputs.set_lost("the head is gone");
  try {
    const Json object = co_await remote::fetch(client, ray_job);
    const auto job = model::RayJob::from(object);
    const std::string id = job.status.job_id.empty() ? job.spec.job_id : job.status.job_id;
    const std::vector<const char*> limits = {annotation::kKeepOutputs, annotation::kKeepOutputsOnGpus};
    co_await os::race(download_outputs(std::move(dashboard), id, outputs, console),
                      keep_prolonging(client, ray_job, limits));
    if (job.options.keep_outputs && !outputs.are_on_cluster())
      co_await client.patch(ray_job, annotation(annotation::kKeepOutputs, nullptr));
  } catch (const Error& error) {
    if (outputs.are_on_cluster()) {
      outputs.set_failed(error);
    } else {
      console.note(fmt::format("The cluster stays longer than it need, as the RayJob cannot be edited: {}",
                               error.what()));
    }
  }
}

}  // namespace helio::run::kubernetes
