#include <algorithm>

#include <fmt/core.h>

#include "base/document.h"
#include "model/validate.h"

namespace helio::model {
namespace {

FieldPath field(std::string_view name) { return FieldPath() / "spec" / name; }

void check_runtime_env(const JobSpec& spec, Problems& problems) {
  const FieldPath path = field("runtimeEnvYAML");
  Json runtime_env;
  try {
    runtime_env = parse_document(spec["runtimeEnvYAML"].text());
  } catch (const SyntaxError& error) {
    problems.error(path, fmt::format("is not valid YAML: at its {}", error.what()));
    return;
  }
  if (!runtime_env.is_null() && !runtime_env.is_object()) {
    problems.error(path, "is not a mapping", "write lines such as \"pip: [numpy]\"");
  }
  for (const auto& variable : JsonView(runtime_env)["env_vars"].members()) {
    if (!variable.value().is_string()) {
      problems.error(path, fmt::format("Ray needs text for {} in env_vars", std::string(variable.key())),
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

void check_submission(const JobSpec& spec, Problems& problems) {
  if (spec.mode == SubmissionMode::kUnknown) {
    const std::string mode = spec["submissionMode"].text();
    const auto guess = closest_word(mode, submission_mode_names());
    problems.error(field("submissionMode"),
                   fmt::format("{:?} is not one of {}", mode, join(submission_mode_names(), ", ")),
                   guess ? fmt::format("did you mean {}?", *guess) : "");
  }
  if (trim(spec.entrypoint).empty() && spec.mode != SubmissionMode::kInteractive &&
      !spec.has_own_submitter_command()) {
    problems.error(field("entrypoint"), "is required", "add the command to run, such as \"python main.py\"");
  }
  if (!is_map_of_numbers(spec["entrypointResources"].text_or("{}"))) {
    problems.error(field("entrypointResources"), "is not a JSON object of numbers",
                   R"(write it as '{"TPU": 4}')");
  }
  for (const std::string_view name : {"entrypointNumCpus", "entrypointNumGpus"}) {
    if (spec[name].number().value_or(0) < 0) problems.error(field(name), "is negative");
  }
  if (spec["submitterPodTemplate"].exists() &&
      !spec["submitterPodTemplate"]["spec"]["containers"][0].exists()) {
    problems.error(field("submitterPodTemplate") / "spec" / "containers", "needs a container", "add one");
  }
  check_runtime_env(spec, problems);
}

void check_cluster_source(const JobSpec& spec, Problems& problems) {
  if (spec.selects_cluster && spec.selected_cluster.empty()) {
    problems.error(field("clusterSelector"), "names no cluster",
                   "give its name under the key ray.io/cluster");
  }
  if (!spec.cluster) {
    if (!spec.selects_cluster)
      problems.error(field("rayClusterSpec"), "is required", "add it, or clusterSelector");
    return;
  }
  check_cluster_spec(*spec.cluster, problems);
  if (spec.cluster->auth.verified_by_kubernetes) {
    problems.error(spec.cluster->path / "authOptions" / "enableK8sTokenAuth",
                   "cannot be used under a RayJob");
  }
  if ((*spec.cluster)["upgradeStrategy"]["type"].text_or("None") != "None") {
    problems.error(spec.cluster->path / "upgradeStrategy", "cannot be used under a RayJob", "remove it");
  }
}

void check_lifetime(const JobSpec& spec, Problems& problems) {
  if (spec.suspended && spec.selects_cluster) {
    problems.error(field("suspend"), "cannot be combined with clusterSelector");
  } else if (spec.suspended && !spec.shutdown_after_finish) {
    problems.error(field("suspend"), "needs shutdownAfterJobFinishes", "set that to true");
  }
  if (spec.backoff_limit < 0) problems.error(field("backoffLimit"), "is negative");
  if (spec.backoff_limit > 0 && (spec.selects_cluster || spec.mode == SubmissionMode::kInteractive)) {
    problems.error(field("backoffLimit"), "must be 0 with clusterSelector or InteractiveMode");
  }
  if (spec.active_deadline && *spec.active_deadline <= 0s) {
    problems.error(field("activeDeadlineSeconds"), "must be at least 1");
  }
  if (spec.ttl_after_finish < 0s) problems.error(field("ttlSecondsAfterFinished"), "is negative");
  if (spec.ttl_after_finish > 0s && !spec.shutdown_after_finish) {
    problems.error(field("ttlSecondsAfterFinished"), "needs shutdownAfterJobFinishes", "set that to true");
  }
}

}  // namespace

void check_job_spec(const JobSpec& spec, Problems& problems) {
  check_submission(spec, problems);
  check_cluster_source(spec, problems);
  check_lifetime(spec, problems);
}

}  // namespace helio::model
