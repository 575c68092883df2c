#include "model/job/job.h"

#include <algorithm>
#include <limits>

#include "base/document.h"
#include "base/encoding.h"
#include "model/annotation_reader.h"
#include "model/annotations.h"
#include "model/defaults.h"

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
  options.first_retry_delay = reader.duration(annotation::kRetryDelay).value_or(0s);
  options.disruption_retries = reader.count(annotation::kDisruptionRetries).value_or(0);
  options.submit_within = reader.duration(annotation::kSubmitWithin);
  options.releases_gpus = reader.choice(annotation::kReleaseGpus) == "true";
  options.keep_outputs = reader.duration(annotation::kKeepOutputs);
  options.keep_outputs_on_gpus = reader.duration(annotation::kKeepOutputsOnGpus).value_or(0s);
  options.keeps_log = reader.choice(annotation::kKeepLog) == "true";
  options.starts_at_minimum = reader.choice(annotation::kStartAt) == "minReplicas";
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

RayJob RayJob::from(JsonView stored) {
  // The command line must get the same `work_hash` as the operator, which sees the defaults.
  const std::optional<Json> completed = with_recorded_defaults(stored);
  const JsonView object = completed ? *completed : stored;
  Problems reported_elsewhere;
  return {.meta = ObjectMeta::of(object),
          .spec = JobSpec::from(object["spec"]),
          .options = JobOptions::from(object["metadata"]["annotations"].text_map(), reported_elsewhere),
          .status = JobStatus::from(object["status"])};
}

std::string RayJob::abbreviated_entrypoint() const {
  constexpr size_t kMaxBytes = 200;
  return abbreviate(spec.entrypoint, kMaxBytes);
}

std::string RayJob::work_hash() const {
  Sha1 hash;
  for (const char* field : {"entrypoint", "runtimeEnvYAML", "entrypointNumCpus", "entrypointNumGpus",
                            "entrypointResources", "rayClusterSpec", "clusterSelector"})
    hash.add(to_json_text(spec[field].json()));
  return to_hex(hash.digest().substr(0, 8));
}

bool RayJob::was_edited_since_it_ran() const {
  if (status.ray_status.empty() && !has_ended(status.phase)) return false;
  if (const std::string ran = lookup(meta.annotations, annotation::kRanWorkHash); !ran.empty())
    return ran != work_hash();
  // Another operator started it and kept no hash, so any edit after its end counts.
  return has_ended(status.phase) && status.observed_generation > 0 &&
         status.observed_generation < meta.generation;
}

bool JobSpec::names_local_files() const {
  const Json runtime_env = parse_yaml_field((*this)["runtimeEnvYAML"].text());
  return !local_paths_in(runtime_env).empty() || JsonView(runtime_env)["conda"].json().is_string();
}

Strings local_paths_in(JsonView runtime_env) {
  Strings paths = runtime_env["py_modules"].texts();
  paths.push_back(runtime_env["working_dir"].text());
  for (const char* key : {"pip", "uv"})
    paths.push_back(runtime_env[key].text_or(runtime_env[key]["packages"].text()));
  // Any other value of `conda` is the name of an environment.
  if (const std::string conda = runtime_env["conda"].text();
      conda.ends_with(".yml") || conda.ends_with(".yaml"))
    paths.push_back(conda);
  std::erase_if(paths, [](const std::string& one) { return one.empty() || contains(one, "://"); });
  return paths;
}

Json submission(const JobSpec& spec, const std::string& job_id) {
  JsonObject body{{"entrypoint", spec.entrypoint}, {"submission_id", job_id}};
  if (spec.cluster && spec.cluster->head.sets_env(kSecretFilter))
    body["entrypoint"] = fmt::format("python3 -Ic \"${}\" {}", kSecretFilter, shell_quote(spec.entrypoint));
  const auto add = [&](std::string_view key, JsonView value) {
    if (!value.members().empty() || value.number().value_or(0) > 0) body[key] = value.json();
  };
  add("runtime_env", parse_yaml_field(spec["runtimeEnvYAML"].text()));
  add("metadata", spec["metadata"]);
  add("entrypoint_num_cpus", spec["entrypointNumCpus"]);
  add("entrypoint_num_gpus", spec["entrypointNumGpus"]);
  add("entrypoint_resources", parse_json(spec["entrypointResources"].text_or("{}")));
  return body;
}

}  // namespace helio::model
