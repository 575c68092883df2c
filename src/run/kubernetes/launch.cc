#include "run/kubernetes/launch.h"

#include <algorithm>

#include "base/encoding.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "remote/pod_security.h"
#include "remote/progress.h"
#include "remote/provenance.h"
#include "render/object.h"
#include "run/kubernetes/attachments.h"
#include "run/kubernetes/earlier_run.h"
#include "run/kubernetes/job_lifetime.h"

namespace helio::run::kubernetes {
namespace {

/// A hash of the spec as requested. The stored spec differs: it gains defaults and loses empty values.
constexpr const char* kSpecHash = "cli.heliostat.dev/spec-hash";
/// A hash of all that the cluster's Pods were started with.
constexpr const char* kShape = "cli.heliostat.dev/shape";

/// Returns null if the user may not read the object. Throws Error, which names `flag`, if it does not exist.
Task<Json> look_up(kube::Client& client, std::string kind, std::string ns, std::string name,
                   const char* flag) {
  try {
    const ObjectRef ref{"v1", kind, std::move(ns), remote::checked_name(kind, std::move(name))};
    co_return co_await remote::fetch(client, ref);
  } catch (const kube::ApiError& error) {
    if (error.code() != 403) throw;
  } catch (const net::NetworkError&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", flag, error.what());
  }
  co_return nullptr;
}

void warn_if_unshared(JsonView claim, JsonView cluster_spec, const os::Console& console) {
  const Strings modes = claim["spec"]["accessModes"].texts();
  const auto is_shared = [](const std::string& mode) { return mode.ends_with("Many"); };
  const auto spec = model::ClusterSpec::from(cluster_spec, {});
  if (modes.empty() || std::ranges::any_of(modes, is_shared) ||
      (spec.desired_worker_pods() == 0 && !spec.autoscaling))
    return;
  console.note(
      fmt::format("The claim {} is {}, so nodes on other machines will not start; use a ReadWriteMany claim",
                  claim["metadata"]["name"].text(), modes.front()));
}

/// A new volume belongs to root, unless the Pod names a group for it. This one is that of Ray's user.
void make_volumes_writable(Json& cluster_spec) {
  constexpr int kUsersGroup = 100;
  for (Json* group : groups_of(cluster_spec)) {
    JsonObject& context = object_at(*group, {"template", "spec", "securityContext"});
    if (context.emplace("fsGroup", kUsersGroup).second)
      context.emplace("fsGroupChangePolicy", "OnRootMismatch");
  }
}

bool can_be_resumed(JsonView existing, JsonView wanted) {
  return existing["metadata"]["annotations"][kSpecHash].text() ==
             wanted["metadata"]["annotations"][kSpecHash].text() &&
         existing["status"]["jobStatus"].text().empty() && !remote::job_has_ended(existing) &&
         !ObjectMeta::of(existing).deleting;
}

void record_hashes(Launch& launch, const std::string& secret_versions) {
  Json spec = JsonView(launch.object)["spec"].json();
  if (launch.any_id_will_do) object_at(spec, {}).erase("jobId");
  const Json shape = JsonArray{JsonView(spec)["rayClusterSpec"].json(), secret_versions};
  render::set_annotations(launch.object, {{kSpecHash, hash_of(spec)}, {kShape, hash_of(shape)}});
}

/// Clears the name for a new RayJob. Returns the existing one if that will do instead, and else null.
Task<Json> make_way(kube::Client& client, Launch& launch, Context context) {
  const ObjectRef ref = ObjectRef::of(launch.object);
  const std::optional<Json> earlier = co_await client.get(ref);
  if (!earlier) co_return nullptr;
  bool has_same_shape = lookup(ObjectMeta::of(*earlier).annotations, kShape) ==
                        lookup(ObjectMeta::of(launch.object).annotations, kShape);
  if (has_same_shape) has_same_shape = co_await are_unchanged(client, launch.resources, ref);
  if (launch.may_resume && has_same_shape && can_be_resumed(*earlier, launch.object)) {
    context.console.note(fmt::format("RayJob {} is there already, and still waits for its job", ref.name));
    co_return *earlier;
  }
  const Replacement replacement{launch.object, has_same_shape, launch.replaces, launch.outputs.max_bytes};
  const std::string kept = co_await replace_earlier_run(client, *earlier, replacement, context);
  if (!kept.empty()) render::set_annotations(launch.object, {{annotation::kKeptCluster, kept}});
  co_return nullptr;
}

Task<> attach_all(kube::Client& client, const Launch& launch, ObjectRef owner, const os::Console& console) {
  for (const Json& resource : launch.resources) co_await attach(client, resource, owner, console);
  co_await store_code(client, launch.code, owner, console);
}

}  // namespace

std::string hash_of(const Json& value) { return to_hex(Sha1().add(to_json_text(value)).digest()); }

Task<std::string> fit_to_namespace(kube::Client& client, Launch& launch, const os::Console& console) {
  const std::string ns = ObjectRef::of(launch.object).ns;
  Json* cluster = cluster_spec_of(launch.object);
  std::string versions;
  if (cluster == nullptr) co_return versions;
  for (const Mount& mount : launch.settings.mounts) {
    const Json claim = co_await look_up(client, "PersistentVolumeClaim", ns, mount.source, "--mount");
    warn_if_unshared(claim, *cluster, console);
  }
  if (!launch.settings.mounts.empty()) {
    // OpenShift chooses the group itself, and refuses any other.
    const bool is_openshift = co_await client.serves("security.openshift.io/v1");
    if (!is_openshift) make_volumes_writable(*cluster);
  }
  for (const std::string& name : launch.settings.secrets_from) {
    const auto is_in_file = [&](JsonView one) {
      return one["kind"].text() == "Secret" && one["metadata"]["name"].text() == name;
    };
    if (std::ranges::any_of(launch.resources, is_in_file)) continue;
    const Json secret = co_await look_up(client, "Secret", ns, name, "--secret-from");
    versions += ObjectMeta::of(secret).resource_version + " ";
  }
  if (launch.takes_default_image) co_await remote::use_default_image(client, ns, *cluster);
  if (launch.is_from_flags) co_await remote::fit_to_pod_security(client, ns, *cluster);
  co_return versions;
}

Task<> save_earlier_outputs(kube::Client& client, const Launch& launch, Context context) {
  const ObjectRef ref = ObjectRef::of(launch.object);
  if (ref.kind != model::kRayJob) co_return;
  const std::optional<Json> earlier = co_await client.get(ref);
  if (earlier && remote::job_has_ended(*earlier) && was_started_by_this_user(*earlier, context.environment))
    co_await save_unfetched_outputs(client, *earlier, launch.outputs.max_bytes, context);
}

Task<Json> create(kube::Client& client, Launch launch, Context context) {
  const std::string secret_versions = co_await fit_to_namespace(client, launch, context.console);
  if (JsonView(launch.object)["kind"].text() == model::kRayJob) {
    record_hashes(launch, secret_versions);
    render::set_annotations(launch.object, {{annotation::kStartedBy, lookup(context.environment, "USER")}});
    const Json resumed = co_await make_way(client, launch, context);
    if (!resumed.is_null()) co_return resumed;
    if (model::RayJob::from(launch.object).spec.mode == model::SubmissionMode::kInteractive)
      co_await limit_the_wait(client, launch.object);
  }
  co_await remote::record_owner(client, launch.object, context.environment);
  const Json stored = co_await client.create(launch.object);
  const ObjectRef ref = ObjectRef::of(stored);
  std::exception_ptr failure;
  try {
    co_await attach_all(client, launch, ref, context.console);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  if (!failure) co_return stored;
  // Its Pods would hold their GPUs while they wait for what is missing.
  co_await client.remove(ref, "");
  std::rethrow_exception(failure);
}

}  // namespace helio::run::kubernetes
