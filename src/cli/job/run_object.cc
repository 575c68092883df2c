// The part of RunVerb that makes the one object to run.

#include <algorithm>

#include "cli/job/run_manifest.h"
#include "cli/job/run_verb.h"
#include "cli/manifest_file.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "model/validate.h"
#include "os/platform.h"
#include "os/system.h"
#include "render/names.h"

namespace helio::cli {

Json RunVerb::cluster_from_flags(const run::Project& project) {
  model::ClusterSizing sizing = project.fit(sizing_.sizing());
  if (!is_local()) warn_if_open(sizing);
  const Strings given = flags().given_under(SizingFlags::kHeading);
  const auto is_size = [](const std::string& flag) {
    return flag.starts_with("--head-") || flag.starts_with("--worker-");
  };
  if (runs_here() && std::ranges::none_of(given, is_size)) {
    const os::Machine machine = os::inspect_machine();
    sizing.workers.clear();
    sizing.head.cpu = std::to_string(machine.cpus);
    sizing.head.gpu = std::to_string(machine.gpus);
    sizing.head.memory = "";
  }
  Json spec = model::cluster_spec(sizing);
  if (!runs_here()) return spec;
  if (!sizing.image.empty() || !sizing.autoscaler.empty())
    print_note("--image and --autoscaler mean nothing on this machine, and are ignored");
  // Whichever Ray is installed will do.
  if (sizing.ray_version.empty()) object_at(spec, {}).erase("rayVersion");
  if (!sizing.without_auth) object_at(spec, {}).erase("authOptions");
  return spec;
}

Json RunVerb::job_for_folder(JsonView cluster) {
  const bool reads_dependencies = !request_flags.has_runtime_env();
  const os::Path code = request_flags.working_dir().empty() ? std::filesystem::current_path()
                                                            : os::Path(request_flags.working_dir());
  run::Project project = run::Project::in(code, reads_dependencies);
  if (reads_dependencies) print_note(project.summary());
  if (!project.dependencies_file.empty())
    value_at(project.runtime_env, {"pip"}) = (code / project.dependencies_file).string();
  run_name_ = name.empty() ? project.name : name;
  // Runs from one folder may go on side by side, unless they are to share a cluster.
  const bool is_unique = name.empty() && lifetime_.keep.empty() && !is_local();
  const std::string suffix = is_unique ? "-" + render::name_suffix(os::random_bytes(8)) : "";
  folder = std::filesystem::current_path();
  return job_for(project, run_name_ + suffix, "",
                 cluster.exists() ? cluster.json() : cluster_from_flags(project));
}

model::ManifestObject RunVerb::choose(const model::Manifest& manifest) const {
  const auto is_named = [&](const model::ManifestObject& one) { return model::name_of(one) == name; };
  const bool renames = !name.empty() && std::ranges::none_of(manifest.ray_objects, is_named) &&
                       model::has_one_thing_to_run(manifest);
  model::ManifestObject chosen = model::object_to_run(manifest, renames ? "" : name);
  run::copy_selected_cluster(chosen, manifest);
  if (renames) value_at(chosen.json, {"metadata", "name"}) = name;
  return chosen;
}

void RunVerb::apply_job_flags(model::ManifestObject& chosen) {
  Json& object = chosen.json;
  Json* spec = run::job_spec_of(object);
  const Strings given = flags().given_under(JobRequestFlags::kHeading);
  if (spec == nullptr && (request_flags.has_command() || !given.empty() || !lifetime_.keep.empty()))
    throw UsageError("a command, --keep and the flags of a job do not apply to a {}",
                     JsonView(object)["kind"].text());
  if (reloads_ && JsonView(object)["kind"].text() != model::kRayService)
    throw UsageError("--reload is for a RayService");
  if (spec == nullptr || (!request_flags.has_command() && given.empty())) return;
  const auto job = model::JobSpec::from(*spec);
  Json request = request_flags.applied_to(request_in(job, job.job_id));
  // --runtime-env replaces all that the folder says, but the folder is still the code.
  if (chosen.file.empty()) object_at(request, {"runtime_env"}).emplace("working_dir", ".");
  write_request(request, *spec);
  if (JsonView(request)["entrypoint_memory"].exists())
    entrypoint_memory = JsonView(request)["entrypoint_memory"].json();
  if (!entrypoint_memory.is_null() && lifetime_.detaches)
    throw UsageError("--entrypoint-memory cannot be combined with --detach");
  if (request_flags.has_runtime_env()) folder = std::filesystem::current_path();
}

void RunVerb::settle(model::Manifest& manifest) {
  model::ManifestObject chosen =
      file.empty() ? model::ManifestObject{"", job_for_folder(pool_template_), {}} : choose(manifest);
  if (chosen.is(model::kRayCluster) && request_flags.has_command())
    chosen = {"", job_for_folder(chosen["spec"]), {}};
  apply_job_flags(chosen);
  std::vector<os::Path> private_paths = settings.secret_files;
  if (run_name_.empty())
    run_name_ = chosen["metadata"]["name"].text_or(chosen["metadata"]["generateName"].text() + "run");
  if (is_local()) {
    value_at(chosen.json, {"metadata", "name"}) = model::name_of(chosen);
    for (const run::Mount& mount : settings.mounts) private_paths.emplace_back(mount.source);
    if (runs_on_akash()) limit_workers(chosen.json);
  } else {
    run::kubernetes::name_object(chosen.json, ns_for(chosen["metadata"]["namespace"].text()));
    settings.add_volumes_to(chosen.json);
    limit_workers(chosen.json);
  }
  run::edit_runtime_envs(
      chosen.json, [&](Json& runtime_env) { run::leave_out_of_upload(private_paths, folder, runtime_env); });
  if (Json secret = settings.apply_to(chosen.json); !secret.is_null())
    manifest.other_objects.push_back({"", std::move(secret), {}});
  if (chosen.file.empty() || !name.empty()) check_names_and_sizes(chosen.json);
  manifest.ray_objects = {std::move(chosen)};
}

void RunVerb::limit_workers(Json& object) const {
  const std::optional<int64_t> most = sizing_.max_workers();
  Json* cluster = run::cluster_spec_of(object);
  if (!most || cluster == nullptr) return;
  auto spec = model::ClusterSpec::from(*cluster, {});
  run::limit_workers(spec, *most);
  *cluster = spec.json;
}

void RunVerb::check_names_and_sizes(const Json& object) {
  if (const Problems problems = model::validate(object, Severity::kWarning); problems.has_errors())
    check_generated(object);
}

}  // namespace helio::cli
