#include "model/job.h"

#include <algorithm>
#include <limits>

#include "base/document.h"
#include "model/annotation_reader.h"

namespace helio::model {
namespace {

std::optional<Duration> seconds_in(JsonView value) {
  constexpr int64_t kMost = std::numeric_limits<int32_t>::max();
  const auto seconds = value.integer();
  if (!seconds) return std::nullopt;
  return std::chrono::seconds(std::clamp(*seconds, -kMost, kMost));
}

DeletionPolicy policy_named(const std::string& name) {
  if (name == "DeleteWorkers") return DeletionPolicy::kWorkers;
  if (name == "DeleteCluster") return DeletionPolicy::kCluster;
  return name == "DeleteSelf" ? DeletionPolicy::kSelf : DeletionPolicy::kNone;
}

std::vector<DeletionRule> read_deletion_rules(const JobSpec& spec) {
  const JsonView strategy = spec["deletionStrategy"];
  const FieldPath path = spec.path / "deletionStrategy";
  std::vector<DeletionRule> rules;
  for (const JsonView rule : strategy["deletionRules"].items()) {
    rules.push_back({path / "deletionRules" / rules.size(), policy_named(rule["policy"].text()),
                     rule["condition"]["jobStatus"].text(),
                     seconds_in(rule["condition"]["ttlSeconds"]).value_or(0s)});
  }
  for (const auto& [field, outcome] : {std::pair("onSuccess", "SUCCEEDED"), std::pair("onFailure", "")}) {
    if (strategy[field].exists())
      rules.push_back(
          {path / field, policy_named(strategy[field]["policy"].text()), outcome, spec.ttl_after_finish});
  }
  return rules;
}

}  // namespace

JobOptions JobOptions::from(const StringMap& annotations, Problems& problems) {
  AnnotationReader reader(annotations, problems);
  JobOptions options;
  options.first_retry_delay =
      reader.duration("heliostat.dev/retry-delay", 0s).value_or(options.first_retry_delay);
  options.disruption_retries = reader.count(kDisruptionRetries).value_or(0);
  reader.warn_of_misspellings();
  return options;
}

const Strings& submission_mode_names() {
  static const Strings names = {"K8sJobMode", "HTTPMode", "InteractiveMode", "SidecarMode"};
  return names;
}

JobSpec JobSpec::from(JsonView spec, const FieldPath& path) {
  const Strings& modes = submission_mode_names();
  JobSpec job;
  job.path = path;
  job.json = spec.json();
  job.entrypoint = spec["entrypoint"].text();
  job.job_id = spec["jobId"].text();
  job.mode = static_cast<SubmissionMode>(std::ranges::find(modes, spec["submissionMode"].text_or(modes[0])) -
                                         modes.begin());
  if (spec["rayClusterSpec"].exists()) {
    job.cluster = ClusterSpec::from(spec["rayClusterSpec"], path / "rayClusterSpec");
  }
  job.selects_cluster = !spec["clusterSelector"].members().empty();
  job.selected_cluster = spec["clusterSelector"]["ray.io/cluster"].text();
  job.backoff_limit = spec["backoffLimit"].integer().value_or(0);
  job.active_deadline = seconds_in(spec["activeDeadlineSeconds"]);
  job.pre_running_deadline = seconds_in(spec["preRunningDeadlineSeconds"]);
  job.shutdown_after_finish = spec["shutdownAfterJobFinishes"].is_true();
  job.ttl_after_finish = seconds_in(spec["ttlSecondsAfterFinished"]).value_or(0s);
  job.deletion_rules = read_deletion_rules(job);
  job.suspended = spec["suspend"].is_true();
  return job;
}

bool JobSpec::has_own_submitter_command() const {
  return mode == SubmissionMode::kKubernetesJob &&
         !(*this)["submitterPodTemplate"]["spec"]["containers"][0]["command"].items().empty();
}

RayJob RayJob::from(JsonView object) {
  Problems reported_elsewhere;
  return {.meta = ObjectMeta::of(object),
          .spec = JobSpec::from(object["spec"]),
          .options = JobOptions::from(object["metadata"]["annotations"].text_map(), reported_elsewhere),
          .status = JobStatus::from(object["status"])};
}

bool JobSpec::names_local_files() const {
  const Json parsed = parse_document((*this)["runtimeEnvYAML"].text());
  const JsonView environment = parsed;
  Strings code = environment["py_modules"].texts();
  if (environment["working_dir"].exists()) code.push_back(environment["working_dir"].text());
  const auto is_file = [&](const char* key) {
    return environment[key].json().is_string() || environment[key]["packages"].json().is_string();
  };
  return is_file("pip") || is_file("uv") || is_file("conda") ||
         std::ranges::any_of(code, [](const std::string& one) { return !contains(one, "://"); });
}

Json submission(const JobSpec& spec, const std::string& job_id) {
  JsonObject body{{"entrypoint", spec.entrypoint}, {"submission_id", job_id}};
  const auto add = [&](std::string_view key, JsonView value) {
    if (!value.members().empty() || value.number().value_or(0) > 0) body[key] = value.json();
  };
  add("runtime_env", parse_document(spec["runtimeEnvYAML"].text()));
  add("metadata", spec["metadata"]);
  add("entrypoint_num_cpus", spec["entrypointNumCpus"]);
  add("entrypoint_num_gpus", spec["entrypointNumGpus"]);
  add("entrypoint_resources", parse_json(spec["entrypointResources"].text_or("{}")));
  return body;
}

}  // namespace helio::model
