#include "run/local/prepare.h"

#include <algorithm>

#include "model/kinds.h"
#include "model/runnable.h"
#include "model/validate.h"
#include "os/guard/guard.h"
#include "run/local/container_env.h"
#include "run/local/fitness.h"

namespace helio::run::local {
namespace {

using model::ManifestObject;

void leave_out_grpc(Json& serve_config, Problems& problems) {
  if (!JsonView(serve_config)["grpc_options"]["grpc_servicer_functions"].items().empty()) {
    problems.warn("ignored-field", FieldPath() / "spec" / "serveConfigV2",
                  "its grpc_options are left out, since Serve's gRPC proxy would listen on every interface");
  }
  object_at(serve_config, {}).erase("grpc_options");
}

void note_if_set(JsonView spec, std::initializer_list<const char*> fields, Strings& names) {
  for (const char* field : fields) {
    if (spec[field].exists() && spec[field].boolean() != false) names.emplace_back(field);
  }
}

StringMap folders_by_path(const std::vector<Mount>& mounts) {
  StringMap folders;
  for (const Mount& mount : mounts) {
    if (!std::filesystem::is_directory(mount.source))
      throw Error("--mount: there is no folder {}; on this machine, a folder stands in for the claim",
                  mount.source);
    const os::Path folder = std::filesystem::canonical(mount.source);
    if (std::error_code is_absent; equivalent(folder, mount.path, is_absent)) continue;
    if (!os::can_mount_folders()) {
      throw Error("--mount: this system cannot show {} at {}; have the job read it where it is, in {}",
                  mount.source, mount.path, folder.string());
    }
    folders[mount.path] = folder;
  }
  return folders;
}

}  // namespace

Preparation prepare(const model::Manifest& manifest, const RunChoices& choices, const os::Machine& machine,
                    const StringMap& environment) {
  Preparation result;
  const ManifestObject& chosen = model::object_to_run(manifest, choices.name);
  const std::optional<model::JobSpec> job = model::job_of(chosen);
  const ManifestObject& holder = model::cluster_holder(manifest, chosen);
  const std::optional<model::ClusterSpec> cluster = model::cluster_spec_in(holder.json);
  Problems own_problems;
  if (!cluster) {
    own_problems.error((job ? job->path : FieldPath()) / "clusterSelector",
                       "names a RayCluster that is not in this file",
                       "add that cluster to the file, or a rayClusterSpec to the job");
    chosen.locate(own_problems, result.findings);
    return result;
  }

  Workload& workload = result.workload;
  workload.name = model::name_of(chosen);
  workload.ns = chosen["metadata"]["namespace"].text_or("default");
  workload.creator_kind = holder.is(model::kRayCronJob) ? std::string(model::kRayJob) : holder["kind"].text();
  workload.spec = *cluster;
  workload.mounts = folders_by_path(choices.mounts);
  for (const ManifestObject& object : manifest.other_objects) workload.other_objects.push_back(object.json);
  if (choices.max_workers) limit_workers(workload.spec, *choices.max_workers);

  Problems cluster_problems;
  check_capacity(workload.spec, machine, cluster_problems);
  for (const model::GroupSpec* group : workload.spec.groups())
    container_env(*group, {}, workload.other_objects, cluster_problems);
  holder.locate(cluster_problems, result.findings);
  result.meaningless_fields = meaningless_fields(workload.spec);

  result.run = Run::from(chosen, choices.default_job_id.empty() ? workload.name : choices.default_job_id,
                         choices.manifest_folder, environment, own_problems);
  if (result.run.service) leave_out_grpc(result.run.service->config, own_problems);
  Strings& ignored = result.meaningless_fields;
  if (job) {
    note_if_set(job->json,
                {"submitterPodTemplate", "submitterConfig", "deletionStrategy", "preRunningDeadlineSeconds"},
                ignored);
    result.run.deadline = job->active_deadline;
  }
  if (!chosen.is(model::kRayCluster)) {
    note_if_set(
        chosen["spec"],
        {"suspend", "schedule", "timeZone", "upgradeStrategy", "serveService", "excludeHeadPodFromServeSvc"},
        ignored);
  }
  chosen.locate(own_problems, result.findings);
  return result;
}

}  // namespace helio::run::local
