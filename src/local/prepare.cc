#include "local/prepare.h"

#include <algorithm>

#include "base/document.h"
#include "local/container_env.h"
#include "local/fitness.h"
#include "model/cron_job.h"
#include "model/job.h"
#include "model/kinds.h"
#include "model/service.h"
#include "model/validate.h"
#include "ray/runtime_env.h"

namespace helio::local {
namespace {

using model::ManifestObject;

bool is(std::string_view kind, const ManifestObject& object) { return object["kind"].text() == kind; }

/// A cron job's is run once, now.
std::optional<model::JobSpec> job_of(const ManifestObject& object) {
  if (is(model::kRayCronJob, object)) return model::RayCronJob::from(object.json).job;
  return is(model::kRayJob, object) ? std::optional(model::JobSpec::from(object["spec"])) : std::nullopt;
}

std::string name_of(const ManifestObject& object) {
  return object["metadata"]["name"].text_or(object["metadata"]["generateName"].text() + "local");
}

/// Anything rather than a cluster, since one beside a job is there for that job.
const ManifestObject& choose(const model::Manifest& manifest, const std::string& wanted) {
  std::vector<const ManifestObject*> candidates;
  Strings names;
  for (const ManifestObject& object : manifest.ray_objects) {
    names.push_back(name_of(object));
    if (wanted.empty() || names.back() == wanted) candidates.push_back(&object);
  }
  const auto is_cluster = [](const ManifestObject* object) { return is(model::kRayCluster, *object); };
  if (!std::ranges::all_of(candidates, is_cluster)) std::erase_if(candidates, is_cluster);
  if (candidates.size() == 1) return *candidates.front();
  if (candidates.empty())
    throw Error("--name: nothing is called {}; there are {}", wanted, join(names, ", "));
  throw Error("there is more than one thing to run; choose among {} with --name", join(names, ", "));
}

/// The object that holds the spec of the cluster that `chosen` runs on.
const ManifestObject& cluster_holder(const model::Manifest& manifest, const ManifestObject& chosen) {
  const std::optional<model::JobSpec> job = job_of(chosen);
  for (const ManifestObject& object : manifest.ray_objects) {
    if (job && is(model::kRayCluster, object) && name_of(object) == job->selected_cluster) return object;
  }
  return chosen;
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
  const FieldPath& path = spec.path;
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

void prepare_service(const model::ServiceSpec& spec, const RunChoices& choices, const StringMap& environment,
                     Run& run, Problems& problems) {
  const FieldPath path = FieldPath() / "spec" / "serveConfigV2";
  PreparedService service{.config = parse_document(spec.serve_config), .packages = {}};
  if (JsonView(service.config)["applications"].items().empty()) {
    problems.error(path, "has nothing to serve", "add an application");
    return;
  }
  if (!JsonView(service.config)["grpc_options"]["grpc_servicer_functions"].items().empty()) {
    problems.warn(path,
                  "its grpc_options are left out, since Serve's gRPC proxy would listen on every interface");
  }
  object_at(service.config, {}).erase("grpc_options");
  for (Json& application : array_at(service.config, {"applications"})) {
    if (!JsonView(application)["runtime_env"].json().is_object()) continue;
    try {
      std::ranges::move(
          ray::pack_runtime_env(value_at(application, {"runtime_env"}), choices.manifest_folder, environment),
          std::back_inserter(service.packages));
    } catch (const Error& error) {
      problems.error(path, error.what());
    }
  }
  run.service = std::move(service);
}

void note_if_set(JsonView spec, std::initializer_list<const char*> fields, Strings& names) {
  for (const char* field : fields) {
    if (spec[field].exists() && spec[field].boolean() != false) names.emplace_back(field);
  }
}

}  // namespace

Preparation prepare(const model::Manifest& manifest, const RunChoices& choices, const os::Machine& machine,
                    const StringMap& environment) {
  Preparation result;
  const ManifestObject& chosen = choose(manifest, choices.name);
  const std::optional<model::JobSpec> job = job_of(chosen);
  const ManifestObject& holder = cluster_holder(manifest, chosen);
  const std::optional<model::ClusterSpec> cluster = model::cluster_spec_in(holder.json);
  Problems own_problems;
  if (!cluster) {
    own_problems.error((job ? job->path : FieldPath()) / "clusterSelector",
                       "names a RayCluster that is not in this file",
                       "add that cluster to the file, or a rayClusterSpec to the job");
    chosen.locate(own_problems, result.findings);
    return result;
  }

  Workload& workload = result.run.workload;
  workload.name = name_of(chosen);
  workload.ns = chosen["metadata"]["namespace"].text_or("default");
  workload.creator_kind =
      is(model::kRayCronJob, holder) ? std::string(model::kRayJob) : holder["kind"].text();
  workload.spec = *cluster;
  for (const ManifestObject& object : manifest.other_objects) workload.other_objects.push_back(object.json);
  if (choices.max_workers) limit_workers(workload.spec, *choices.max_workers);

  Problems cluster_problems;
  check_capacity(workload.spec, machine, cluster_problems);
  for (const model::GroupSpec* group : workload.spec.groups())
    container_env(*group, {}, workload.other_objects, cluster_problems);
  holder.locate(cluster_problems, result.findings);
  result.meaningless_fields = meaningless_fields(workload.spec);

  Strings& ignored = result.meaningless_fields;
  if (job) {
    note_if_set(job->json,
                {"submitterPodTemplate", "submitterConfig", "deletionStrategy", "preRunningDeadlineSeconds"},
                ignored);
    prepare_job(*job, choices, environment, result.run, own_problems);
  } else if (is(model::kRayService, chosen)) {
    prepare_service(model::ServiceSpec::from(chosen["spec"]), choices, environment, result.run, own_problems);
  }
  if (!is(model::kRayCluster, chosen)) {
    note_if_set(
        chosen["spec"],
        {"suspend", "schedule", "timeZone", "upgradeStrategy", "serveService", "excludeHeadPodFromServeSvc"},
        ignored);
  }
  chosen.locate(own_problems, result.findings);
  return result;
}

}  // namespace helio::local
