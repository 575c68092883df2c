#include "cli/job/run_verb.h"

#include <algorithm>

#include "base/encoding.h"
#include "cli/job/detach.h"
#include "cli/job/reload.h"
#include "cli/manifest_file.h"
#include "layout/references.h"
#include "model/kinds.h"
#include "model/runnable.h"
#include "os/system.h"
#include "remote/objects.h"
#include "run/kubernetes/target.h"
#include "run/local/target.h"
#include "run/loop.h"

namespace helio::cli {
namespace {

constexpr const char* kLocalFlags = "On this machine";

}  // namespace

Verb::Help RunVerb::help() const {
  return {
      .name = "run",
      .summary = "Run a command with the code in this folder, or a manifest, here, on Kubernetes or on Akash",
      .footer =
          "Put the command after --. Without a FILE, this folder is the code, and the dependencies come "
          "from\n"
          "requirements.txt, or from pyproject.toml and uv.lock. With a FILE, the command replaces the "
          "file's own.\n"
          "The job's output goes to standard output, its files are saved, and its exit code becomes this "
          "command's.\n"
          "A service or a cluster stays up until Ctrl-C; helio apply leaves one running.",
      .examples = {"helio run -- python sweep.py --epochs 5",
                   "helio run --on kubernetes --worker-gpu 1 --keep 30m --secret HF_TOKEN -- python sweep.py",
                   "helio run job.yaml --on akash --gpu-model a100 --max-price 2.50",
                   "helio run job.yaml -- python sweep.py --epochs 5", "helio run service.yaml --reload"}};
}

void RunVerb::declare_own(Flags& flags) {
  flags.optional_argument("FILE", file, "A manifest or an Akash SDL, or - for standard input");
  target_name = "local";
  flags.choice("--on", target_name, {"local", "kubernetes", "akash"}, "Where to run it");
  flags.option("--name", name, "NAME",
               "The run's name, which may be used again; or which object to run, if the file has several");
  flags.toggle("--reload", reloads_, "Deploy a service again whenever its code changes");
  flags.option("--pool", pool_, "NAME",
               "Take a ready cluster from this RayClusterPool, or start one like it");
  declare_settings(flags);
  sizing_.declare_cluster(flags);
  declare_job(flags);
}

void RunVerb::declare_settings(Flags& flags) {
  lifetime_.declare(flags);
  flags.toggle("--no-wait", never_waits_,
               "With --detach: refuse code that is too large for Kubernetes to keep");
  outputs_.declare_optional(flags);
  setting_flags_.declare(flags);
}

void RunVerb::declare_job(Flags& flags) {
  request_flags.declare(flags);
  flags.heading(kLocalFlags);
  flags.option("--ray", ray_, "PATH",
               "The ray program to use; by default the one in helio's environment or on PATH, or else "
               "rayVersion is installed");
  lease_.declare(flags);
}

void RunVerb::check_flags() const {
  const Strings& stray = request_flags.stray_words();
  if (!stray.empty() || (file.empty() && !request_flags.has_command()))
    throw UsageError("give a FILE, or put the command to run after --, as in: helio run -- {}",
                     stray.empty() ? "python main.py" : file + " " + join(stray, " "));
  check_target_flags();
  if (never_waits_ && !lifetime_.detaches) throw UsageError("--no-wait is for --detach");
  if (reloads_ && (lifetime_.detaches || file == "-"))
    throw UsageError("--reload cannot be combined with --detach or standard input");
  Strings sizes = flags().given_under(SizingFlags::kHeading);
  std::erase(sizes, "--max-workers");
  if (runs_on_akash()) std::erase(sizes, "--without-auth");
  if (!file.empty() && !sizes.empty())
    throw UsageError("{} is for a run without a FILE; set it in {} instead", sizes.front(), file);
}

void RunVerb::check_target_flags() const {
  for (const auto& [heading, target] :
       {std::pair(kLocalFlags, "local"), std::pair(LeaseFlags::kHeading, "akash"),
        std::pair(KubeFlags::kHeading, "kubernetes")}) {
    Strings given = flags().given_under(heading);
    const bool is_for_kubernetes = std::string_view(heading) == KubeFlags::kHeading;
    // Most of kubectl's flags, such as --server, are left out of the help, and so have no heading.
    for (const std::string& word : is_for_kubernetes ? kube_words() : Strings())
      given.push_back(cut_at('=', word).first);
    const bool is_for_secrets = is_for_kubernetes && !settings.secrets_from.empty();
    if (!given.empty() && (target_name.empty() ? "kubernetes" : target_name) != target && !is_for_secrets)
      throw UsageError("{} is for --on {}", given.front(), target);
  }
  if (runs_here() && lifetime_.detaches)
    throw UsageError(
        "--detach is for --on kubernetes or akash, since a local run needs this machine to its end");
}

void RunVerb::check_pool_flags() const {
  if (is_local() || !file.empty()) throw UsageError("--pool is for --on kubernetes, without a FILE");
  if (const Strings sizes = flags().given_under(SizingFlags::kHeading); !sizes.empty())
    throw UsageError("{} cannot be combined with --pool, whose template sets that", sizes.front());
  if (settings.need_own_cluster())
    throw UsageError("a pool's clusters have started already, so they cannot be given secrets or mounts");
}

Task<std::optional<model::Manifest>> RunVerb::load() {
  folder = folder_of(file);
  co_return file.empty() ? model::Manifest() : load_manifest(file, runs_on_akash() ? &sdl_ : nullptr);
}

Strings RunVerb::secret_values_in(const model::Manifest& manifest) {
  Strings values;
  for (const model::ManifestObject& object : manifest.other_objects) {
    const std::vector<Json> secret(1, object.json);
    for (const auto& entry : layout::data_of(secret, "Secret", model::name_of(object)).value_or(StringMap()))
      values.push_back(entry.second);
  }
  return values;
}

std::optional<run::Provenance> RunVerb::provenance_of(const model::Manifest& manifest,
                                                      const run::Run& planned) const {
  if (is_one_of(to_lower(lookup(environment(), "HELIO_HISTORY")), {"off", "false", "0"})) return std::nullopt;
  run::Provenance provenance;
  provenance.uid = to_hex(os::random_bytes(16));
  provenance.objects.push_back(manifest.ray_objects.front().json);
  for (const model::ManifestObject& object : manifest.other_objects) {
    if (object.is("ConfigMap")) provenance.objects.push_back(object.json);
  }
  provenance.secret_values = secret_values_in(manifest);
  if (planned.job) provenance.request = planned.job->request;
  for (const auto& secret : settings.secrets) provenance.secret_names.push_back(secret.first);
  return provenance;
}

Task<int> RunVerb::perform() {
  settings = setting_flags_.settings(environment());
  check_flags();
  if (runs_on_akash()) prepare_for_akash();
  request_flags.make_working_dir_absolute();
  if (sizing_.names_templates()) co_await sizing_.fetch_templates(flags(), client(), ns());
  if (!pool_.empty()) {
    check_pool_flags();
    const Json pool = co_await remote::fetch(client(), remote::ray_ref(model::kRayClusterPool, ns(), pool_));
    pool_template_ = JsonView(pool)["spec"]["template"].json();
  }
  std::optional<model::Manifest> manifest = co_await load();
  if (!manifest) co_return 1;
  settle(*manifest);
  if (runs_on_akash()) co_return co_await run_on_akash(*manifest);
  Task<int> run = runs_here() ? run_here(*manifest) : run_there(*manifest);
  co_return co_await std::move(run);
}

Json RunVerb::read_service_again() {
  model::Manifest manifest = model::read_manifest(os::read_file(file), file);
  throw_first_error(manifest.findings);
  settle(manifest);
  return manifest.ray_objects.front().json;
}

void RunVerb::finish(run::Run& planned) {
  planned.name = run_name_;
  planned.outputs = outputs_.choices();
  planned.keep = lifetime_.idle_time();
  if (planned.job && !entrypoint_memory.is_null())
    value_at(planned.job->request, {"entrypoint_memory"}) = entrypoint_memory;
  if (planned.job) std::ranges::copy(packed_code, std::back_inserter(planned.job->packages));
  if (planned.job) run::describe_uploads(planned.job->packages, console);
  if (planned.service) run::describe_uploads(planned.service->packages, console);
  if (planned.service && reloads_)
    planned.service->reload = reloader([this] { return read_service_again(); }, folder, environment());
}

Task<> RunVerb::fetch_secrets(model::Manifest& manifest) {
  for (const std::string& secret_name : settings.secrets_from) {
    const auto is_it = [&](const model::ManifestObject& one) {
      return one.is("Secret") && model::name_of(one) == secret_name;
    };
    if (std::ranges::any_of(manifest.other_objects, is_it)) continue;
    const ObjectRef ref{"v1", "Secret", ns(), remote::checked_name("Secret", secret_name)};
    Json secret = co_await remote::fetch(client(), ref);
    manifest.other_objects.push_back({"", std::move(secret), {}});
  }
}

Task<int> RunVerb::run_here(model::Manifest& manifest) {
  co_await fetch_secrets(manifest);
  const bool may_share_cluster = !name.empty() || !lifetime_.keep.empty();
  const run::local::RunChoices choices{"", file.empty() ? std::nullopt : sizing_.max_workers(), folder,
                                       settings.mounts, may_share_cluster ? run::new_submission_id() : ""};
  auto prepared = run::local::prepare(manifest, choices, os::inspect_machine(), environment());
  if (!report(prepared.findings)) co_return 1;
  if (!prepared.meaningless_fields.empty() && !file.empty())
    print_note("These mean nothing on this machine, and are ignored: " +
               join(prepared.meaningless_fields, ", "));
  finish(prepared.run);
  prepared.run.provenance = provenance_of(manifest, prepared.run);
  if (prepared.run.provenance) prepared.run.provenance->mounts = prepared.workload.mounts;
  const std::unique_ptr<run::Target> target =
      run::local::new_cluster(prepared, {ray_, !name.empty(), lifetime_.replaces}, {environment(), console});
  co_return co_await run::execute(prepared.run, *target);
}

bool RunVerb::finish(run::kubernetes::Preparation& prepared) {
  run::kubernetes::Launch& launch = prepared.launch;
  launch.settings = settings;
  launch.outputs = outputs_.choices();
  launch.is_from_flags = file.empty() && pool_.empty();
  launch.takes_default_image = launch.is_from_flags && sizing_.sizing().uses_default_image();
  launch.replaces = lifetime_.replaces;
  if (!launch.outputs.are_wanted) run::kubernetes::stop_keeping_outputs(launch.object);
  if (!report(prepared.findings)) return false;
  if (!prepared.left_out.empty())
    print_note("These are not created; apply them first if they are needed: " +
               join(prepared.left_out, ", "));
  return true;
}

Task<int> RunVerb::run_there(const model::Manifest& manifest) {
  const ObjectRef ref = ObjectRef::of(manifest.ray_objects.front().json);
  const run::kubernetes::RunChoices choices{
      "", ref.ns, folder, {.idle_time = lifetime_.idle_time()}, packed_code};
  const run::Context context{environment(), console};
  if (lifetime_.detaches) {
    auto prepared = run::kubernetes::prepare_detached(manifest, choices, environment());
    if (!finish(prepared)) co_return 1;
    if (const std::string why = run::kubernetes::why_not_storable(prepared.launch.code);
        never_waits_ && !why.empty())
      throw Error(
          "{}. List data and models in .rayignore, or run this command in a terminal without --no-wait", why);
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

void add_run(Verbs& verbs) { verbs.push_back(std::make_unique<RunVerb>()); }

}  // namespace helio::cli
