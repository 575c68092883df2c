#include "run/kubernetes/apply.h"

#include <algorithm>
#include <csignal>

#include "base/encoding.h"
#include "model/kinds.h"
#include "model/stored_code.h"
#include "os/signals.h"
#include "os/system.h"
#include "ray/code/runtime_env.h"
#include "remote/objects.h"
#include "remote/progress.h"
#include "remote/provenance.h"
#include "render/labels.h"
#include "render/object.h"
#include "run/job.h"
#include "run/kubernetes/attachments.h"
#include "run/kubernetes/job_lifetime.h"

namespace helio::run::kubernetes {
namespace {

/// A hash of a RayJob as it was applied.
constexpr const char* kAppliedHash = "cli.heliostat.dev/applied-hash";
/// On a Pod template. It changes with the secret values, since only new Pods get those.
constexpr const char* kSecretsVersion = "cli.heliostat.dev/secrets-version";

/// Ray forgets an upload ten minutes after its last use, but Serve may need it again at any time.
void keep_uploads_for_ever(Json& cluster_spec) {
  set_variable(*groups_of(cluster_spec).front(), "RAY_RUNTIME_ENV_TEMPORARY_REFERENCE_EXPIRATION_S",
               "315360000");
}

/// Bakes the job's id into its package's name, as submitting it from here would.
void give_own_folder(Launch& launch) {
  Json& spec = value_at(launch.object, {"spec"});
  if (JsonView(spec)["jobId"].text().empty()) value_at(spec, {"jobId"}) = new_submission_id();
  edit_runtime_envs(launch.object, [&](Json& runtime_env) {
    PreparedJob job{
        JsonObject{{"submission_id", JsonView(spec)["jobId"].text()}, {"runtime_env", runtime_env}},
        launch.code};
    job.give_own_folder();
    runtime_env = JsonView(job.request)["runtime_env"].json();
    launch.code = job.packages;
  });
}

/// Returns the RayJob once an operator has seen it, or after a moment. Throws Error, and deletes it, if an
/// operator takes it up that cannot upload stored code.
Task<Json> await_operator(kube::Client& client, ObjectRef ray_job, bool has_code) {
  constexpr Duration kTimeToBeTakenUp = 3s;
  for (const Instant deadline = os::monotonic_now() + kTimeToBeTakenUp;;) {
    const Json object = co_await remote::fetch(client, ray_job);
    const auto job = model::RayJob::from(object);
    if (has_our_operator(job) || os::monotonic_now() > deadline) co_return object;
    if (job.status.phase == model::JobPhase::kValidationFailed || !job.status.cluster_name.empty()) {
      if (!has_code && !job.status.cluster_name.empty()) co_return object;
      co_await client.remove(ray_job, "");
      if (job.status.cluster_name.empty())
        throw Error("the operator refuses the RayJob: {}", job.status.message);
      throw Error(
          "this cluster's operator cannot upload stored code, so nothing was started; upgrade it to this "
          "version of Heliostat, or use helio job submit --no-wait");
    }
    co_await os::sleep_for(50ms);
  }
}

Task<Applied> apply_job(kube::Client& client, Launch launch, Context context) {
  const std::string hash = hash_of(launch.object);
  const std::optional<Json> earlier = co_await client.get(ObjectRef::of(launch.object));
  if (earlier && lookup(ObjectMeta::of(*earlier).annotations, kAppliedHash) == hash) {
    // A finished job's secret values are gone, so they count as changed only if it failed.
    bool has_same_secrets = model::RayJob::from(*earlier).status.phase == model::JobPhase::kComplete;
    if (!has_same_secrets)
      has_same_secrets = co_await are_unchanged(client, launch.resources, ObjectRef::of(*earlier));
    if (has_same_secrets) co_return Applied::kUnchanged;
  }
  const Json stored = co_await start_detached(client, std::move(launch), context);
  // Written last, so that an apply that was cut short is not taken for done.
  Json mark;
  render::set_annotations(mark, {{kAppliedHash, hash}});
  co_await client.patch(ObjectRef::of(stored), std::move(mark));
  co_return earlier ? Applied::kChanged : Applied::kCreated;
}

/// The specs whose code the object's clusters or unfinished jobs may still need.
Task<std::string> specs_of_dependents(kube::Client& client, ObjectRef owner) {
  const bool is_service = owner.kind == model::kRayService;
  kube::Selection dependents =
      remote::all_of_kind(is_service ? model::kRayCluster : model::kRayJob, owner.ns);
  dependents.labels =
      fmt::format("{}={}", is_service ? render::label::kOriginName : render::label::kCronJob, owner.name);
  const std::vector<Json> objects = co_await client.list(dependents);
  std::string specs;
  for (const Json& object : objects) {
    if (is_service || !remote::job_has_ended(object)) specs += to_json_text(object);
  }
  co_return specs;
}

JsonView secrets_version_in(JsonView cluster_spec) {
  return cluster_spec["headGroupSpec"]["template"]["metadata"]["annotations"][kSecretsVersion];
}

void set_secrets_version(Json& cluster_spec, const std::string& version) {
  for (Json* group : groups_of(cluster_spec))
    render::set_annotations(value_at(*group, {"template"}), {{kSecretsVersion, version}});
}

/// Marks the Pod templates, so that they change when a secret's value does.
Task<> mark_secrets_version(kube::Client& client, Launch& launch, Json earlier, std::string other_versions) {
  Json* cluster = cluster_spec_of(launch.object);
  if (cluster == nullptr || (launch.resources.empty() && other_versions.empty())) co_return;
  Json* before = earlier.is_null() ? nullptr : cluster_spec_of(earlier);
  const Strings known = split(before == nullptr ? "" : secrets_version_in(*before).text(), ' ');
  const bool is_same = co_await are_unchanged(client, launch.resources, ObjectRef::of(launch.object));
  // A hash of the values would let a reader test guesses at them.
  const std::string own = is_same && !known.empty() ? known.front() : to_hex(os::random_bytes(4));
  set_secrets_version(*cluster, std::string(trim(own + " " + other_versions)));
}

}  // namespace

void pack_for_operator(Launch& launch, const os::Path& folder, const StringMap& environment) {
  Json* job = job_spec_of(launch.object);
  if (job != nullptr && model::JobSpec::from(*job).has_own_submitter_command()) return;
  edit_runtime_envs(launch.object, [&](Json& runtime_env) {
    if (runtime_env.is_object())
      std::ranges::move(ray::pack_runtime_env(runtime_env, folder, environment),
                        std::back_inserter(launch.code));
  });
  if (job != nullptr) {
    const auto spec = model::JobSpec::from(*job);
    const bool waits_for_client =
        spec.mode == model::SubmissionMode::kInteractive && !trim(spec.entrypoint).empty();
    // A submitter Pod would not wait for the operator's upload.
    if (!launch.code.empty() || waits_for_client) value_at(*job, {"submissionMode"}) = "HTTPMode";
  }
  if (launch.code.empty()) return;
  mark_code_as_stored(launch.object);
  if (job == nullptr) keep_uploads_for_ever(*cluster_spec_of(launch.object));
}

std::string why_not_storable(const std::vector<ray::Package>& code) {
  const uintmax_t size = size_of(code);
  if (size <= model::stored_code::kMaxBytes) return "";
  return fmt::format("the code is {} when zipped, and Kubernetes keeps at most {} of it", format_bytes(size),
                     format_bytes(model::stored_code::kMaxBytes));
}

bool is_applied_job(JsonView live) { return live["metadata"]["annotations"][kAppliedHash].exists(); }

bool is_same_job(JsonView live, const Json& job) {
  return live["metadata"]["annotations"][kAppliedHash].text() == hash_of(job);
}

void copy_secrets_version(Json live, Json& object) {
  const Json* before = cluster_spec_of(live);
  Json* cluster = cluster_spec_of(object);
  if (before == nullptr || cluster == nullptr) return;
  if (const JsonView version = secrets_version_in(*before); version.exists())
    set_secrets_version(*cluster, version.text());
}

Task<Json> start_detached(kube::Client& client, Launch launch, Context context) {
  co_await save_earlier_outputs(client, launch, context);
  // Held back until the RayJob has all that it needs.
  const os::Signals signals{SIGINT, SIGTERM, SIGHUP};
  const bool has_code = !launch.code.empty();
  if (has_code) give_own_folder(launch);
  const Json stored = co_await create(client, std::move(launch), context);
  co_return co_await await_operator(client, ObjectRef::of(stored), has_code);
}

Task<Applied> apply(kube::Client& client, Launch launch, Context context) {
  const ObjectRef named = ObjectRef::of(launch.object);
  if (const std::string why = why_not_storable(launch.code); !why.empty())
    throw Error(
        "{}. List data and models in .rayignore and give them by --mount, or build the code into an image, "
        "or make working_dir the URL of a zip file",
        why);
  if (named.kind == model::kRayJob) co_return co_await apply_job(client, std::move(launch), context);
  const std::string versions = co_await fit_to_namespace(client, launch, context.console);
  const std::optional<Json> earlier = co_await client.get(named);
  co_await mark_secrets_version(client, launch, earlier.value_or(Json()), versions);
  // What an existing object will need comes first. A new one must first exist, to own it.
  Json stored = earlier.value_or(Json());
  co_await remote::record_owner(client, launch.object, context.environment, stored);
  if (!earlier) stored = co_await client.apply(launch.object);
  const ObjectRef ref = ObjectRef::of(stored);
  std::exception_ptr failure;
  try {
    for (const Json& resource : launch.resources) co_await attach(client, resource, ref, context.console);
    co_await store_code(client, launch.code, ref, context.console);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  if (failure && !earlier) co_await client.remove(ref, "");
  if (failure) std::rethrow_exception(failure);
  if (!earlier) co_return Applied::kCreated;

  stored = co_await client.apply(launch.object);
  const ObjectMeta before = ObjectMeta::of(*earlier);
  if (before.annotations.contains(annotation::kStoredCode) ||
      contains(to_json_text(*earlier), kSecretsVersion)) {
    const std::string dependents = co_await specs_of_dependents(client, ref);
    // The operator may not have seen the change yet, so what it replaces stays until the next time.
    co_await remove_unused_secrets(client, ref, to_json_text(stored) + to_json_text(*earlier) + dependents);
  }
  const ObjectMeta after = ObjectMeta::of(stored);
  const bool is_same = after.generation == before.generation && after.annotations == before.annotations &&
                       after.labels == before.labels;
  co_return is_same ? Applied::kUnchanged : Applied::kChanged;
}

}  // namespace helio::run::kubernetes
