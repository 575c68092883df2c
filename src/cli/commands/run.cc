#include <algorithm>

#include "cli/flags/launch_flags.h"
#include "cli/flags/output_flags.h"
#include "cli/flags/sizing_flags.h"
#include "cli/job/detach.h"
#include "cli/job/reload.h"
#include "cli/job/request.h"
#include "cli/job/run_manifest.h"
#include "cli/kube_verb.h"
#include "cli/manifest_file.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "model/validate.h"
#include "os/system.h"
#include "remote/objects.h"
#include "render/names.h"
#include "run/kubernetes/target.h"
#include "run/local/target.h"
#include "run/loop.h"

namespace helio::cli {
namespace {

constexpr const char* kLocalFlags = "On this machine";

class Run final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "run",
        .summary =
            "Run a command with the code in this folder, or a manifest, on this machine or on Kubernetes",
        .footer =
            "Put the command after --. Without a FILE, this folder is the code, and the dependencies come "
            "from\n"
            "requirements.txt, or from pyproject.toml and uv.lock. With a FILE, the command replaces the "
            "file's own.\n"
            "The job's output goes to standard output, its files are saved, and its exit code becomes this "
            "command's.\n"
            "A service or a cluster stays up until Ctrl-C; helio apply leaves one running.",
        .examples = {"helio run -- python sweep.py --epochs 5",
                     "helio run --on kubernetes --worker-gpu 1 --name sweep --keep 30m --secret HF_TOKEN -- "
                     "python sweep.py",
                     "helio run job.yaml -- python sweep.py --epochs 5", "helio run service.yaml --reload"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.optional_argument("FILE", file_, "A manifest or an Akash SDL, or - for standard input");
    flags.choice("--on", target_, {"local", "kubernetes"}, "Where to run it");
    flags.option("--name", name_, "NAME",
                 "The run's name, which may be used again; or which object to run, if the file has several");
    lifetime_.declare(flags);
    flags.toggle("--reload", reloads_, "Deploy a service again whenever its code changes");
    outputs_.declare_optional(flags);
    setting_flags_.declare(flags);
    sizing_.declare_cluster(flags);
    request_flags_.declare(flags);
    flags.heading(kLocalFlags);
    flags.option(
        "--ray", ray_, "PATH",
        "The ray program to use; by default the one on PATH, or else the manifest's rayVersion is installed");
  }

  [[nodiscard]] bool is_local() const { return target_ == "local"; }

  void check_flags() const {
    const Strings& stray = request_flags_.stray_words();
    if (!stray.empty() || (file_.empty() && !request_flags_.has_command()))
      throw UsageError("give a FILE, or put the command to run after --, as in: helio run -- {}",
                       stray.empty() ? "python main.py" : file_ + " " + join(stray, " "));
    const Strings misplaced = flags().given_under(is_local() ? KubeFlags::kHeading : kLocalFlags);
    if (!misplaced.empty() && (!is_local() || settings_.secrets_from.empty()))
      throw UsageError("{} is for --on {}", misplaced.front(), is_local() ? "kubernetes" : "local");
    if (is_local() && lifetime_.detaches)
      throw UsageError("--detach is for --on kubernetes, since a local run needs this machine to its end");
    if (reloads_ && (lifetime_.detaches || file_ == "-"))
      throw UsageError("--reload cannot be combined with --detach or standard input");
    Strings sizes = flags().given_under(SizingFlags::kHeading);
    std::erase(sizes, "--max-workers");
    if (!file_.empty() && !sizes.empty())
      throw UsageError("{} is for a run without a FILE; set it in {} instead", sizes.front(), file_);
  }

  /// Without size flags, a local cluster is one node that has the whole machine.
  Json cluster_from_flags(const run::Project& project) {
    model::ClusterSizing sizing = project.fit(sizing_.sizing());
    if (!is_local()) warn_if_open(sizing);
    const Strings given = flags().given_under(SizingFlags::kHeading);
    const auto is_size = [](const std::string& flag) {
      return flag.starts_with("--head-") || flag.starts_with("--worker-");
    };
    if (is_local() && std::ranges::none_of(given, is_size)) {
      const os::Machine machine = os::inspect_machine();
      sizing.workers.clear();
      sizing.head.cpu = std::to_string(machine.cpus);
      sizing.head.gpu = std::to_string(machine.gpus);
      sizing.head.memory = "";
    }
    Json spec = model::cluster_spec(sizing);
    if (!is_local()) return spec;
    if (!sizing.image.empty() || !sizing.autoscaler.empty())
      print_note("--image and --autoscaler mean nothing on this machine, and are ignored");
    // Whichever Ray is installed will do.
    if (sizing.ray_version.empty()) object_at(spec, {}).erase("rayVersion");
    if (!sizing.without_auth) object_at(spec, {}).erase("authOptions");
    return spec;
  }

  /// A RayJob for this folder, on this cluster or else on one from the flags.
  Json job_for_folder(JsonView cluster) {
    const bool reads_dependencies = !request_flags_.has_runtime_env();
    const os::Path code = request_flags_.working_dir().empty() ? std::filesystem::current_path()
                                                               : os::Path(request_flags_.working_dir());
    run::Project project = run::Project::in(code, reads_dependencies);
    if (reads_dependencies) print_note(project.summary());
    if (!project.dependencies_file.empty())
      value_at(project.runtime_env, {"pip"}) = (code / project.dependencies_file).string();
    run_name_ = name_.empty() ? project.name : name_;
    // Runs from one folder may go on side by side, unless they are to share a cluster.
    const bool is_unique = name_.empty() && lifetime_.keep.empty() && !is_local();
    const std::string suffix = is_unique ? "-" + render::name_suffix(os::random_bytes(8)) : "";
    folder_ = std::filesystem::current_path();
    return job_for(project, run_name_ + suffix, "",
                   cluster.exists() ? cluster.json() : cluster_from_flags(project));
  }

  /// The object to run. --name renames it, unless the file has one of that name.
  [[nodiscard]] model::ManifestObject choose(const model::Manifest& manifest) const {
    const auto is_named = [&](const model::ManifestObject& one) { return model::name_of(one) == name_; };
    const bool renames = !name_.empty() && std::ranges::none_of(manifest.ray_objects, is_named) &&
                         model::has_one_thing_to_run(manifest);
    model::ManifestObject chosen = model::object_to_run(manifest, renames ? "" : name_);
    run::copy_selected_cluster(chosen, manifest);
    if (renames) value_at(chosen.json, {"metadata", "name"}) = name_;
    return chosen;
  }

  void apply_job_flags(model::ManifestObject& chosen) {
    Json& object = chosen.json;
    Json* spec = run::job_spec_of(object);
    const Strings given = flags().given_under(JobRequestFlags::kHeading);
    if (spec == nullptr && (request_flags_.has_command() || !given.empty() || !lifetime_.keep.empty()))
      throw UsageError("a command, --keep and the flags of a job do not apply to a {}",
                       JsonView(object)["kind"].text());
    if (reloads_ && JsonView(object)["kind"].text() != model::kRayService)
      throw UsageError("--reload is for a RayService");
    if (spec == nullptr || (!request_flags_.has_command() && given.empty())) return;
    const auto job = model::JobSpec::from(*spec);
    Json request = request_flags_.applied_to(request_in(job, job.job_id));
    // --runtime-env replaces all that the folder says, but the folder is still the code.
    if (chosen.file.empty()) object_at(request, {"runtime_env"}).emplace("working_dir", ".");
    write_request(request, *spec);
    entrypoint_memory_ = JsonView(request)["entrypoint_memory"].json();
    if (!entrypoint_memory_.is_null() && lifetime_.detaches)
      throw UsageError("--entrypoint-memory cannot be combined with --detach");
    if (request_flags_.has_runtime_env()) folder_ = std::filesystem::current_path();
  }

  /// Leaves the manifest with one Ray object, which has all that the flags ask for, except for volumes.
  void settle(model::Manifest& manifest) {
    model::ManifestObject chosen =
        file_.empty() ? model::ManifestObject{"", job_for_folder({}), {}} : choose(manifest);
    if (chosen.is(model::kRayCluster) && request_flags_.has_command())
      chosen = {"", job_for_folder(chosen["spec"]), {}};
    apply_job_flags(chosen);
    std::vector<os::Path> private_paths = settings_.secret_files;
    if (run_name_.empty())
      run_name_ = chosen["metadata"]["name"].text_or(chosen["metadata"]["generateName"].text() + "run");
    if (is_local()) {
      value_at(chosen.json, {"metadata", "name"}) = model::name_of(chosen);
      for (const run::Mount& mount : settings_.mounts) private_paths.emplace_back(mount.source);
    } else {
      run::kubernetes::name_object(chosen.json, ns_for(chosen["metadata"]["namespace"].text()));
      settings_.add_volumes_to(chosen.json);
      limit_workers(chosen.json);
    }
    run::edit_runtime_envs(chosen.json, [&](Json& runtime_env) {
      run::leave_out_of_upload(private_paths, folder_, runtime_env);
    });
    if (Json secret = settings_.apply_to(chosen.json); !secret.is_null())
      manifest.other_objects.push_back({"", std::move(secret), {}});
    if (chosen.file.empty() || !name_.empty()) check_names_and_sizes(chosen.json);
    manifest.ray_objects = {std::move(chosen)};
  }

  void limit_workers(Json& object) const {
    const std::optional<int64_t> most = sizing_.max_workers();
    Json* cluster = run::cluster_spec_of(object);
    if (!most || cluster == nullptr) return;
    auto spec = model::ClusterSpec::from(*cluster, {});
    run::limit_workers(spec, *most);
    *cluster = spec.json;
  }

  static void check_names_and_sizes(const Json& object) {
    if (const Problems problems = model::validate(object, Severity::kWarning); problems.has_errors())
      check_generated(object);
  }

  Task<int> perform() override {
    settings_ = setting_flags_.settings(environment());
    check_flags();
    request_flags_.make_working_dir_absolute();
    if (sizing_.names_templates()) co_await sizing_.fetch_templates(flags(), client(), ns());
    folder_ = folder_of(file_);
    std::optional<model::Manifest> manifest = file_.empty() ? model::Manifest() : load_manifest(file_);
    if (!manifest) co_return 1;
    settle(*manifest);
    Task<int> run = is_local() ? run_here(*manifest) : run_there(*manifest);
    co_return co_await std::move(run);
  }

  Json read_service_again() {
    model::Manifest manifest = model::read_manifest(os::read_file(file_), file_);
    for (const model::Finding& finding : manifest.findings) {
      if (finding.problem.severity == Severity::kError) throw Error(finding.text());
    }
    settle(manifest);
    return manifest.ray_objects.front().json;
  }

  void finish(run::Run& planned) {
    planned.name = run_name_;
    planned.outputs = outputs_.choices();
    planned.keep = lifetime_.idle_time();
    if (planned.job && !entrypoint_memory_.is_null())
      value_at(planned.job->request, {"entrypoint_memory"}) = entrypoint_memory_;
    if (planned.job) run::describe_uploads(planned.job->packages, console);
    if (planned.service) run::describe_uploads(planned.service->packages, console);
    if (planned.service && reloads_)
      planned.service->reload = reloader([this] { return read_service_again(); }, folder_, environment());
  }

  /// A Secret that the file does not have is read from Kubernetes.
  Task<> fetch_secrets(model::Manifest& manifest) {
    for (const std::string& name : settings_.secrets_from) {
      const auto is_it = [&](const model::ManifestObject& one) {
        return one.is("Secret") && model::name_of(one) == name;
      };
      if (std::ranges::any_of(manifest.other_objects, is_it)) continue;
      const ObjectRef ref{"v1", "Secret", ns(), remote::checked_name("Secret", name)};
      Json secret = co_await remote::fetch(client(), ref);
      manifest.other_objects.push_back({"", std::move(secret), {}});
    }
  }

  Task<int> run_here(model::Manifest& manifest) {
    co_await fetch_secrets(manifest);
    const bool may_share_cluster = !name_.empty() || !lifetime_.keep.empty();
    const run::local::RunChoices choices{"", file_.empty() ? std::nullopt : sizing_.max_workers(), folder_,
                                         settings_.mounts, may_share_cluster ? run::new_submission_id() : ""};
    auto prepared = run::local::prepare(manifest, choices, os::inspect_machine(), environment());
    if (!report(prepared.findings)) co_return 1;
    if (!prepared.meaningless_fields.empty() && !file_.empty())
      print_note("These mean nothing on this machine, and are ignored: " +
                 join(prepared.meaningless_fields, ", "));
    finish(prepared.run);
    const std::unique_ptr<run::Target> target = run::local::new_cluster(
        prepared, {ray_, !name_.empty(), lifetime_.replaces}, {environment(), console});
    co_return co_await run::execute(prepared.run, *target);
  }

  /// Returns false if the manifest has errors, which it prints.
  bool finish(run::kubernetes::Preparation& prepared) {
    run::kubernetes::Launch& launch = prepared.launch;
    launch.settings = settings_;
    launch.outputs = outputs_.choices();
    launch.is_from_flags = file_.empty();
    launch.replaces = lifetime_.replaces;
    if (!launch.outputs.are_wanted) run::kubernetes::stop_keeping_outputs(launch.object);
    if (!report(prepared.findings)) return false;
    if (!prepared.left_out.empty())
      print_note("These are not created; apply them first if they are needed: " +
                 join(prepared.left_out, ", "));
    return true;
  }

  Task<int> run_there(const model::Manifest& manifest) {
    const ObjectRef ref = ObjectRef::of(manifest.ray_objects.front().json);
    const run::kubernetes::RunChoices choices{"", ref.ns, folder_, {.idle_time = lifetime_.idle_time()}};
    const run::Context context{environment(), console};
    if (lifetime_.detaches) {
      auto prepared = run::kubernetes::prepare_detached(manifest, choices, environment());
      if (!finish(prepared)) co_return 1;
      if (run::job_spec_of(prepared.launch.object) == nullptr) {
        co_await apply(client(), prepared.launch, place(ref.ns), context);
        co_return 0;
      }
      const bool is_left = co_await detach(client(), prepared.launch, place(ref.ns), context);
      if (is_left) co_return 0;
    }
    auto prepared = run::kubernetes::prepare(manifest, choices, environment());
    if (!finish(prepared)) co_return 1;
    finish(prepared.run);
    prepared.run.detaches = lifetime_.detaches;
    prepared.run.follows = !lifetime_.detaches;
    const std::unique_ptr<run::Target> target =
        run::kubernetes::new_cluster(client(), prepared, {.flags = place(ref.ns)}, context);
    co_return co_await run::execute(prepared.run, *target);
  }

  std::string file_;
  std::string target_ = "local";
  std::string name_;
  std::string ray_;
  bool reloads_ = false;
  LifetimeFlags lifetime_;
  OutputFlags outputs_;
  SettingFlags setting_flags_;
  SizingFlags sizing_;
  JobRequestFlags request_flags_;

  run::Settings settings_;
  os::Path folder_;  ///< Where the manifest's relative paths start.
  std::string run_name_;
  Json entrypoint_memory_;
};

}  // namespace

void add_run(Verbs& verbs) { verbs.push_back(std::make_unique<Run>()); }

}  // namespace helio::cli
