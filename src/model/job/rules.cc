#include <algorithm>

#include <fmt/format.h>

#include "base/document.h"
#include "model/annotation_reader.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "model/validate.h"

namespace helio::model {
namespace {

/// Ray puts the id, as it is, into the name of a file and into URLs of its own.
void check_job_id(const JobSpec& spec, Problems& problems) {
  constexpr size_t kMaxBytes = 255 - std::string_view("job-driver-.log").size();
  const FieldPath path = spec.path / "jobId";
  if (contains(spec.job_id, "/")) {
    problems.warn("job-id", path, "has a /, so Ray cannot create the job's log and never starts it",
                  "remove it");
  } else if (spec.job_id.size() > kMaxBytes) {
    problems.warn("job-id", path, "is so long that Ray cannot create the job's log and never starts it",
                  fmt::format("shorten it to {} bytes", kMaxBytes));
  } else if (spec.job_id.find_first_of("#?%") != std::string::npos) {
    problems.warn("job-id", path,
                  "has one of # ? %, which can keep Ray from stopping the job or finding its log",
                  "remove them");
  }
}

void check_runtime_env(const JobSpec& spec, Problems& problems) {
  const FieldPath path = spec.path / "runtimeEnvYAML";
  Json runtime_env;
  try {
    runtime_env = parse_yaml_field(spec["runtimeEnvYAML"].text());
  } catch (const SyntaxError& error) {
    problems.error(path, fmt::format("is not valid YAML: at its {}", error.what()));
    return;
  }
  if (!runtime_env.is_null() && !runtime_env.is_object()) {
    problems.error(path, "is not a mapping", "write lines such as \"pip: [numpy]\"");
  }
  size_t entry = 0;
  for (const auto& variable : JsonView(runtime_env)["env_vars"].members()) {
    ++entry;
    if (variable.value().is_null()) {
      // Report the position, not the key: a key written as NAME=VALUE may hold a secret.
      problems.error(path, fmt::format("entry {} of env_vars has no value", entry), "write NAME: \"VALUE\"");
    } else if (!variable.value().is_string()) {
      const std::string_view key = variable.key();
      problems.error(
          path, fmt::format("Ray needs text for {} in env_vars", key.substr(0, key.find_first_of("=: "))),
          "put its value in quotes");
    }
  }
}

bool is_map_of_numbers(std::string_view text) {
  try {
    const Json resources = parse_json(text);
    return resources.is_object() && std::ranges::all_of(resources.get_object(), [](const auto& one) {
             return one.value().is_number();
           });
  } catch (const Error&) {
    return false;
  }
}

void check_submission(const JobSpec& spec, Severity mistake_severity, Problems& problems) {
  if (spec.mode == SubmissionMode::kUnknown) {
    const std::string mode = spec["submissionMode"].text();
    const auto guess = closest_word(mode, submission_mode_names());
    problems.error(spec.path / "submissionMode",
                   fmt::format("{:?} is not one of {}", mode, join(submission_mode_names(), ", ")),
                   guess ? fmt::format("did you mean {}?", *guess) : "");
  }
  if (trim(spec.entrypoint).empty() && spec.mode != SubmissionMode::kInteractive &&
      !spec.has_own_submitter_command()) {
    problems.add({spec.path / "entrypoint", "is required",
                  "add the command to run, such as \"python main.py\"", mistake_severity});
  }
  check_job_id(spec, problems);
  if (!is_map_of_numbers(spec["entrypointResources"].text_or("{}"))) {
    problems.error(spec.path / "entrypointResources", "is not a JSON object of numbers",
                   R"(write it as '{"TPU": 4}')");
  }
  for (const std::string_view name : {"entrypointNumCpus", "entrypointNumGpus"}) {
    if (spec[name].number().value_or(0) < 0) problems.error(spec.path / name, "is negative");
  }
  if (spec["submitterPodTemplate"].exists() &&
      !spec["submitterPodTemplate"]["spec"]["containers"][0].exists()) {
    problems.error(spec.path / "submitterPodTemplate" / "spec" / "containers", "needs a container",
                   "add one");
  }
  check_runtime_env(spec, problems);
}

void check_cluster_source(const JobSpec& spec, Problems& problems) {
  if (spec.selects_cluster && spec.selected_cluster.empty()) {
    problems.error(spec.path / "clusterSelector", "names no cluster",
                   "give its name under the key ray.io/cluster");
  }
  if (!spec.cluster) {
    if (!spec.selects_cluster)
      problems.error(spec.path / "rayClusterSpec", "is required", "add it, or clusterSelector");
    return;
  }
  check_child_cluster_spec(*spec.cluster, kRayJob, problems);
}

void check_sidecar_mode(const JobSpec& spec, Problems& problems) {
  if (spec.mode != SubmissionMode::kSidecar) return;
  for (const std::string_view name : {"clusterSelector", "submitterPodTemplate", "submitterConfig"}) {
    if (!spec[name].members().empty())
      problems.error(spec.path / name, "cannot be combined with SidecarMode", "remove it");
  }
  if (!spec.cluster) return;
  const GroupSpec& head = spec.cluster->head;
  if (JsonView(head.pod_template)["spec"]["restartPolicy"].text_or("Never") != "Never") {
    problems.error(head.path / "template" / "spec" / "restartPolicy", "must be Never in SidecarMode",
                   "remove it");
  }
}

void check_lifetime(const JobSpec& spec, Problems& problems) {
  if (spec.suspended && spec.selects_cluster) {
    problems.error(spec.path / "suspend", "cannot be combined with clusterSelector");
  } else if (spec.suspended && !spec.shutdown_after_finish) {
    problems.error(spec.path / "suspend", "needs shutdownAfterJobFinishes", "set that to true");
  }
  if (spec.backoff_limit < 0) problems.error(spec.path / "backoffLimit", "is negative");
  if (spec.backoff_limit > 0 && (spec.selects_cluster || spec.mode == SubmissionMode::kInteractive)) {
    problems.error(spec.path / "backoffLimit", "must be 0 with clusterSelector or InteractiveMode");
  }
  if (spec.active_deadline && *spec.active_deadline <= 0s) {
    problems.error(spec.path / "activeDeadlineSeconds", "must be at least 1");
  }
  if (spec.ttl_after_finish < 0s) problems.error(spec.path / "ttlSecondsAfterFinished", "is negative");
  if (spec.ttl_after_finish > 0s && !spec.shutdown_after_finish) {
    problems.error(spec.path / "ttlSecondsAfterFinished", "needs shutdownAfterJobFinishes",
                   "set that to true");
  }
}

}  // namespace

void check_job(const JobSpec& spec, const StringMap& annotations, Severity mistake_severity,
               Problems& problems) {
  check_submission(spec, mistake_severity, problems);
  check_sidecar_mode(spec, problems);
  check_cluster_source(spec, problems);
  check_lifetime(spec, problems);
  check_deletion_strategy(spec, problems);
  if (spec.cluster) check_cluster_annotations(*spec.cluster, annotations, problems);
  if (JobOptions::from(annotations, problems).disruption_retries > 0 &&
      (spec.selects_cluster || spec.mode == SubmissionMode::kInteractive)) {
    problems.error(annotation_path(annotation::kDisruptionRetries),
                   "must be 0 with clusterSelector or InteractiveMode");
  }
}

}  // namespace helio::model
