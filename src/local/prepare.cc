#include "local/prepare.h"

#include <algorithm>

#include "local/container_env.h"
#include "local/fitness.h"
#include "model/job.h"
#include "model/kinds.h"
#include "ray/runtime_env.h"

namespace helio::local {
namespace {

using model::ManifestObject;

bool is_job(const ManifestObject& object) { return object["kind"].text() == model::kRayJob; }

std::string name_of(const ManifestObject& object) {
  return object["metadata"]["name"].text_or(object["metadata"]["generateName"].text() + "local");
}

/// A job rather than a cluster, since a cluster beside a job is there for that job.
const ManifestObject& choose(const model::Manifest& manifest, const std::string& wanted) {
  std::vector<const ManifestObject*> candidates;
  Strings names;
  for (const ManifestObject& object : manifest.ray_objects) {
    names.push_back(name_of(object));
    if (wanted.empty() || names.back() == wanted) candidates.push_back(&object);
  }
  const auto points_to_job = [](const ManifestObject* object) { return is_job(*object); };
  if (std::ranges::any_of(candidates, points_to_job)) std::erase_if(candidates, std::not_fn(points_to_job));
  if (candidates.size() == 1) return *candidates.front();
  if (candidates.empty())
    throw Error("--name: nothing is called {}; there are {}", wanted, join(names, ", "));
  throw Error("there is more than one thing to run; choose among {} with --name", join(names, ", "));
}

/// The object that holds the spec of the cluster that `chosen` runs on, or null.
const ManifestObject* cluster_holder(const model::Manifest& manifest, const ManifestObject& chosen) {
  const std::string selected = chosen["spec"]["clusterSelector"]["ray.io/cluster"].text();
  for (const ManifestObject& object : manifest.ray_objects) {
    if (!is_job(object) && name_of(object) == selected) return &object;
  }
  return !is_job(chosen) || chosen["spec"]["rayClusterSpec"].exists() ? &chosen : nullptr;
}

/// Takes replicas from the largest group first, so that every kind of node stays for as long as possible.
void limit_workers(model::ClusterSpec& spec, int64_t most) {
  for (model::GroupSpec& group : spec.workers) {
    group.replicas = std::min(group.desired_replicas(), most / group.hosts);
    group.min_replicas = 0;
  }
  while (spec.desired_worker_pods() > most)
    --std::ranges::max_element(spec.workers, {}, &model::GroupSpec::replicas)->replicas;
}

void prepare_job(const model::JobSpec& spec, const RunChoices& choices, const StringMap& environment,
                 Run& run, Problems& problems) {
  const FieldPath path = FieldPath() / "spec";
  if (trim(spec.entrypoint).empty()) {
    if (spec.mode != model::SubmissionMode::kInteractive) {
      problems.error(path / "entrypoint", "is required here, where there is no submitter Pod",
                     "add the command to run");
    }
    return;
  }
  PreparedJob job{.request = model::submission(spec, spec.job_id.empty() ? run.workload.name : spec.job_id),
                  .packages = {}};
  try {
    job.packages =
        ray::pack_runtime_env(value_at(job.request, {"runtime_env"}), choices.manifest_folder, environment);
  } catch (const Error& error) {
    problems.error(path / "runtimeEnvYAML", error.what());
  }
  run.job = std::move(job);
  run.retries = spec.backoff_limit;
  run.deadline = spec.active_deadline;
}

}  // namespace

Preparation prepare(const model::Manifest& manifest, const RunChoices& choices, const os::Machine& machine,
                    const StringMap& environment) {
  Preparation result;
  const ManifestObject& chosen = choose(manifest, choices.name);
  const ManifestObject* holder = cluster_holder(manifest, chosen);
  Problems job_problems;
  if (holder == nullptr) {
    job_problems.error(FieldPath() / "spec" / "clusterSelector",
                       "names a RayCluster that is not in this file",
                       "add that cluster to the file, or a rayClusterSpec to the job");
    chosen.locate(job_problems, result.findings);
    return result;
  }

  Workload& workload = result.run.workload;
  workload.name = name_of(chosen);
  workload.ns = chosen["metadata"]["namespace"].text_or("default");
  workload.creator_kind = (*holder)["kind"].text();
  const FieldPath spec_path = FieldPath() / "spec";
  workload.spec = is_job(*holder) ? model::ClusterSpec::from((*holder)["spec"]["rayClusterSpec"],
                                                             spec_path / "rayClusterSpec")
                                  : model::ClusterSpec::from((*holder)["spec"], spec_path);
  for (const ManifestObject& object : manifest.other_objects) workload.other_objects.push_back(object.json);
  if (choices.max_workers) limit_workers(workload.spec, *choices.max_workers);

  Problems cluster_problems;
  check_capacity(workload.spec, machine, cluster_problems);
  for (const model::GroupSpec* group : workload.spec.groups())
    container_env(*group, {}, workload.other_objects, cluster_problems);
  holder->locate(cluster_problems, result.findings);
  result.meaningless_fields = meaningless_fields(workload.spec);

  if (is_job(chosen)) {
    const auto spec = model::JobSpec::from(chosen["spec"]);
    for (const char* field :
         {"submitterPodTemplate", "submitterConfig", "deletionStrategy", "preRunningDeadlineSeconds"}) {
      if (spec[field].exists()) result.meaningless_fields.emplace_back(field);
    }
    if (spec.suspended) result.meaningless_fields.emplace_back("suspend");
    prepare_job(spec, choices, environment, result.run, job_problems);
    chosen.locate(job_problems, result.findings);
  }
  return result;
}

}  // namespace helio::local
