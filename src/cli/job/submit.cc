#include "cli/flags/launch_flags.h"
#include "cli/flags/output_flags.h"
#include "cli/flags/sizing_flags.h"
#include "cli/job/detach.h"
#include "cli/job/request.h"
#include "cli/job/verb.h"
#include "cli/manifest_file.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "os/system.h"
#include "ray/code/runtime_env.h"
#include "remote/objects.h"
#include "render/labels.h"
#include "render/names.h"
#include "run/kubernetes/job_lifetime.h"
#include "run/kubernetes/prepare.h"
#include "run/kubernetes/target.h"
#include "run/loop.h"

namespace helio::cli {
namespace {

constexpr const char* kRayJobFlags = "A new RayJob";

class JobSubmit final : public JobVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "job submit",
            .summary = "Run a command with your local code, on a new cluster or a running one",
            .footer =
                "This is KubeRay's spelling of helio run --on kubernetes, and also takes a cluster that is "
                "running.\n"
                "Put the command after --. The files that it writes are saved, and a new cluster's GPUs are "
                "released\n"
                "when it ends. Ctrl-C leaves the job running.",
            .examples = {"helio job submit --name train --worker-gpu 1 --working-dir . -- python train.py",
                         "helio job submit --cluster-name shared --working-dir . -- python train.py"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.toggle("--no-wait", returns_early_, "Return as soon as the job is submitted");
    flags.toggle("--dry-run", dry_run_, "Only print the RayJob, or the request to Ray if there is no RayJob");
    flags.choice("-o,--output", format_, {"yaml", "json"}, "Output format for --dry-run");
    flags.ignored_toggle("-v,--verbose");
    flags.ignored_option("--log-style");
    flags.ignored_option("--log-color");
    output_flags_.declare_optional(flags);
    request_flags_.declare(flags);
    setting_flags_.declare(flags);
    flags.heading(kRayJobFlags);
    flags.option("--name", name_, "NAME", "Create a RayJob with this name");
    flags.option("-f,--filename", file_, "FILE", "Create the RayJob in this file");
    flags.option("--pool", pool_, "NAME",
                 "Take a ready cluster from this RayClusterPool, or start one like it");
    lifetime_.declare(flags);
    flags.count("--ttl-seconds-after-finished", ttl_,
                "Keep the whole cluster for this many seconds after the job ends");
    sizing_.declare_cluster(flags);
    declare_dashboard(flags);
  }

  /// Returns false if the file has errors, which it prints.
  bool load_ray_job() {
    const std::optional<model::Manifest> manifest = load_manifest(file_);
    if (!manifest) return false;
    const model::ManifestObject& chosen = model::object_to_run(*manifest, "");
    if (!chosen.is(model::kRayJob))
      throw Error("{} must hold a RayJob; helio run and helio apply take other kinds", file_);
    const auto spec = model::JobSpec::from(chosen["spec"]);
    if (manifest->ray_objects.size() + manifest->other_objects.size() > 1)
      print_line("Warning: only the file's RayJob is created");
    ray_job_ = chosen.to_create();
    needs_code_ = spec.mode == model::SubmissionMode::kInteractive;
    if (!name_.empty()) value_at(ray_job_, {"metadata", "name"}) = name_;
    // A saved RayJob has the id that was generated for its earlier run, which Ray may still know.
    const bool has_used_id = chosen.was_saved() && spec.job_id.starts_with("raysubmit_");
    request_ = request_in(spec, has_used_id ? "" : spec.job_id);
    return true;
  }

  void generate_ray_job(const model::ClusterSizing& sizing) {
    ray_job_ = JsonObject{{"apiVersion", model::kRayApiVersion},
                          {"kind", model::kRayJob},
                          {"metadata", JsonObject{{"name", name_}}}};
    value_at(ray_job_, {"spec", "submissionMode"}) = "InteractiveMode";
    if (cluster_name().empty()) {
      value_at(ray_job_, {"spec", "rayClusterSpec"}) =
          pool_.empty() ? model::cluster_spec(sizing) : pool_template_;
      if (pool_.empty()) warn_if_open(sizing);
    } else {
      value_at(ray_job_, {"spec", "clusterSelector", render::label::kCluster}) = cluster_name();
    }
  }

  void finish_ray_job() {
    run::kubernetes::name_object(ray_job_, ns_for(JsonView(ray_job_)["metadata"]["namespace"].text()));
    value_at(ray_job_, {"spec", "jobId"}) = id();
    value_at(ray_job_, {"spec", "entrypoint"}) = JsonView(request_)["entrypoint"].text();
    run::kubernetes::plan_cleanup(ray_job_, {.ttl_seconds = ttl_, .idle_time = lifetime_.idle_time()});
    if (!output_flags_.choices().are_wanted) run::kubernetes::stop_keeping_outputs(ray_job_);
    if (file_.empty() || ttl_ || !name_.empty()) check_generated(ray_job_);
  }

  void check_combination() const {
    const bool makes_cluster = !name_.empty() && file_.empty() && cluster_name().empty();
    if (name_.empty() && file_.empty() && !has_dashboard())
      throw UsageError(
          "say where to run it: --name for a new cluster, --pool, --cluster-name, --address or -f");
    if (!file_.empty() && !cluster_name().empty())
      throw UsageError("with -f, name the cluster in the file's clusterSelector, not by --cluster-name");
    if ((ttl_ || !lifetime_.keep.empty()) && !makes_cluster && file_.empty())
      throw UsageError("{} is for a cluster that the job makes",
                       ttl_ ? "--ttl-seconds-after-finished" : "--keep");
    if (ttl_ && lifetime_.idle_time())
      throw UsageError("give --keep or --ttl-seconds-after-finished, not both");
    const Strings sizes = flags().given_under(SizingFlags::kHeading);
    if ((!makes_cluster || !pool_.empty()) && !sizes.empty())
      print_line(fmt::format("Warning: {} ignored: the cluster is not made from flags", join(sizes, ", ")));
    check_dashboard_flags();
  }

  /// Checks the flags and builds the request and the RayJob, before anything is created. Returns false if the
  /// file has errors.
  bool prepare() {
    check_combination();
    const model::ClusterSizing sizing = sizing_.sizing();
    if (!file_.empty() && !load_ray_job()) return false;
    if (file_.empty() && !name_.empty()) generate_ray_job(sizing);
    request_ = request_flags_.applied_to(std::move(request_));
    settings_ = setting_flags_.settings(environment());
    settings_.add_variables_to(value_at(request_, {"runtime_env"}));
    run::leave_out_of_upload(settings_.secret_files, std::filesystem::current_path(),
                             value_at(request_, {"runtime_env"}));
    if (settings_.need_own_cluster() && (ray_job_.is_null() || !pool_.empty()))
      throw UsageError(
          "--secret, --secret-from and --mount need a cluster that is started for the job, so they cannot be "
          "combined with --cluster-name, --address or --pool");
    id_is_made_up_ = id().empty();
    if (id_is_made_up_) value_at(request_, {"submission_id"}) = run::new_submission_id();
    if (!ray_job_.is_null()) finish_ray_job();
    if (!JsonView(request_)["runtime_env"]["working_dir"].exists() && needs_code_ && !has_dashboard() &&
        !dry_run_)
      throw UsageError("--working-dir is required, unless the runtime environment has a working_dir");
    return true;
  }

  /// Packs the code, unless that has been done.
  void pack(run::PreparedJob& job) {
    if (std::exchange(is_packed_, true)) return;
    job = run::PreparedJob::pack(job.request, std::filesystem::current_path(), environment());
    run::describe_uploads(job.packages, console);
  }

  [[nodiscard]] std::string id() const { return JsonView(request_)["submission_id"].text(); }

  Task<> fetch_pool() {
    if (name_.empty()) name_ = pool_.substr(0, 40) + "-" + render::name_suffix(os::random_bytes(8));
    if (!file_.empty() || has_dashboard())
      throw UsageError("--pool cannot be combined with -f, --cluster-name or --address");
    ObjectRef ref = remote::ray_ref(model::kRayClusterPool, ns(), pool_);
    const Json pool = co_await remote::fetch(client(), std::move(ref));
    pool_template_ = JsonView(pool)["spec"]["template"].json();
  }

  [[nodiscard]] run::kubernetes::Launch launch_of(Json ray_job, const run::Settings& settings) const {
    run::kubernetes::Launch launch{.object = std::move(ray_job),
                                   .outputs = output_flags_.choices(),
                                   .is_from_flags = file_.empty() && pool_.empty() && cluster_name().empty(),
                                   .takes_default_image = file_.empty() && pool_.empty() &&
                                                          cluster_name().empty() &&
                                                          sizing_.sizing().uses_default_image(),
                                   .replaces = lifetime_.replaces,
                                   .any_id_will_do = id_is_made_up_};
    add_settings(settings, launch);
    return launch;
  }

  /// Returns false if this command has to submit the job itself.
  Task<bool> leave_with_operator() {
    if (JsonView(request_)["entrypoint_memory"].exists())
      throw UsageError("--entrypoint-memory cannot be combined with --detach");
    Json ray_job = ray_job_;
    write_request(request_, value_at(ray_job, {"spec"}));
    run::kubernetes::Launch launch = launch_of(std::move(ray_job), settings_);
    run::kubernetes::pack_for_operator(launch, std::filesystem::current_path(), environment());
    if (dry_run_) print_object(launch.object, format_);
    if (dry_run_) co_return true;
    const run::Context context{environment(), console};
    co_return co_await detach(client(), std::move(launch), place(ObjectRef::of(ray_job_).ns), context);
  }

  /// The RayJob of a job that this command submits and retries.
  run::kubernetes::Launch interactive_launch(run::Run& planned) {
    Json& spec = value_at(ray_job_, {"spec"});
    planned.retries = JsonView(spec)["backoffLimit"].integer().value_or(0);
    if (planned.retries > 0)
      print_note(
          "The job is retried only while this command follows it; with --detach, the operator retries it");
    if (JsonView(spec)["submissionMode"].text() != "InteractiveMode") {
      value_at(spec, {"submissionMode"}) = "InteractiveMode";
      for (const char* field : {"backoffLimit", "submitterPodTemplate", "submitterConfig"})
        object_at(spec, {}).erase(field);
      run::kubernetes::take_over_retries(ray_job_, planned.retries);
    }
    // The variables are in the request already.
    run::Settings for_nodes = settings_;
    for_nodes.variables.clear();
    run::kubernetes::Launch launch = launch_of(ray_job_, for_nodes);
    launch.may_resume = true;
    const Json submitted = model::submission(model::JobSpec::from(JsonView(launch.object)["spec"]), id());
    value_at(request_, {"entrypoint"}) = JsonView(submitted)["entrypoint"].text();
    return launch;
  }

  Task<int> perform() override {
    co_await resolve_cluster_name();
    if (!pool_.empty()) co_await fetch_pool();
    if (sizing_.names_templates()) co_await sizing_.fetch_templates(flags(), client(), ns());
    if (!prepare()) co_return 1;
    if (lifetime_.detaches && !ray_job_.is_null()) {
      const bool is_left = co_await leave_with_operator();
      if (is_left) co_return 0;
    }
    run::Run planned{.name = JsonView(ray_job_)["metadata"]["name"].text_or(id()),
                     .outputs = output_flags_.choices(),
                     .detaches = true,
                     .follows = !returns_early_ && !lifetime_.detaches};
    const run::kubernetes::Launch launch =
        ray_job_.is_null() ? run::kubernetes::Launch() : interactive_launch(planned);
    run::PreparedJob& job = planned.job.emplace(run::PreparedJob{request_});
    planned.pack = [this, &job] { pack(job); };
    // Code that may be too large is packed now, so that no cluster is made for a job that cannot be sent.
    const Json runtime_env = JsonView(request_)["runtime_env"].json();
    if (dry_run_ || !ray::surely_fits(runtime_env, std::filesystem::current_path(), environment())) pack(job);
    if (dry_run_) {
      print_object(ray_job_.is_null() ? job.request : launch.object, format_);
      co_return 0;
    }
    const std::unique_ptr<run::Target> target =
        ray_job_.is_null() ? target_of(ray_job_)
                           : run::kubernetes::new_ray_job(client(), launch, job, address_of(ray_job_),
                                                          {environment(), console});
    co_return co_await run::execute(planned, *target);
  }

  JobRequestFlags request_flags_;
  OutputFlags output_flags_;
  SizingFlags sizing_;
  SettingFlags setting_flags_;
  LifetimeFlags lifetime_;
  std::string name_;
  std::string file_;
  std::string pool_;
  Json pool_template_;
  std::string format_ = "yaml";
  std::optional<int64_t> ttl_;
  bool returns_early_ = false;
  bool dry_run_ = false;

  Json request_;
  Json ray_job_;  ///< Null if the job goes straight to a dashboard.
  run::Settings settings_;
  bool needs_code_ = true;
  bool id_is_made_up_ = false;
  bool is_packed_ = false;
};

}  // namespace

void add_job_submit(Verbs& verbs) { verbs.push_back(std::make_unique<JobSubmit>()); }

}  // namespace helio::cli
