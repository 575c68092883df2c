#include "remote/deletion.h"

#include <algorithm>

#include "model/kinds.h"
#include "plan/cluster/redis.h"
#include "plan/job/job.h"
#include "plan/service/service.h"
#include "remote/head.h"
#include "remote/objects.h"

namespace helio::remote {
namespace {

/// How long to wait for the operator to finalize an object. A running one takes a second or two.
constexpr Duration kTimeForOperator = 10s;
constexpr Duration kTimeToStopAJob = 5s;
constexpr Duration kCheckPeriod = 100ms;

std::string_view finalizer_of(std::string_view kind) {
  if (kind == model::kRayJob) return plan::kJobFinalizer;
  return kind == model::kRayService ? plan::kServiceFinalizer : plan::kRedisFinalizer;
}

/// Returns the object if it is still there after that time.
Task<std::optional<Json>> await_removal(kube::Client& client, ObjectRef ref, Duration patience) {
  const Instant deadline = os::monotonic_now() + patience;
  while (true) {
    std::optional<Json> object = co_await client.get(ref);
    if (!object || ObjectRef::of(*object).uid != ref.uid) co_return std::nullopt;
    if (os::monotonic_now() >= deadline) co_return object;
    co_await os::sleep_for(kCheckPeriod);
  }
}

Task<> stop_job(kube::Client& client, ObjectRef ray_job, std::string id, const StringMap& environment,
                std::string& failure) {
  try {
    Head head(client, std::move(ray_job));
    const ray::Dashboard reached = co_await head.dashboard(environment);
    ray::DashboardClient dashboard = reached.client();
    co_await dashboard.stop(std::move(id));
    failure.clear();
  } catch (const Error& error) {
    failure = error.what();
  }
}

/// An operator deletes a service's clusters first, and lets the service go after them.
Task<bool> has_cluster_in_deletion(kube::Client& client, JsonView service) {
  for (const std::string& name : cluster_names_of(service)) {
    const ObjectRef ref = ray_ref(model::kRayCluster, ObjectRef::of(service).ns, name);
    const std::optional<Json> cluster = co_await client.get(ref);
    if (cluster && ObjectMeta::of(*cluster).deleting) co_return true;
  }
  co_return false;
}

Task<> finalize_without_operator(kube::Client& client, JsonView object, const StringMap& environment,
                                 const os::Console& console) {
  const ObjectRef ref = ObjectRef::of(object);
  if (ref.kind == model::kRayService) {
    const bool is_under_way = co_await has_cluster_in_deletion(client, object);
    if (is_under_way) co_return;
  }
  console.note(
      fmt::format("No operator has acted on {} {}, so its finalizer is removed", ref.kind, ref.name));
  const auto status = model::JobStatus::from(object["status"]);
  if (!status.dashboard_url.empty() && !ray::is_final_job_status(status.ray_status)) {
    std::string failure = "its head does not answer";
    co_await os::race(stop_job(client, ref, status.job_id, environment, failure),
                      os::sleep_for(kTimeToStopAJob));
    if (!failure.empty() && object["spec"]["clusterSelector"].exists())
      console.note(fmt::format("Its job, {}, may still run: {}", status.job_id, failure));
  }
  co_await release_from_operator(client, ref);
}

}  // namespace

Task<bool> release_from_operator(kube::Client& client, ObjectRef ref) {
  bool had_it = false;
  const std::function<bool(Json&)> edit = [&](Json& object) {
    Strings finalizers = ObjectMeta::of(object).finalizers;
    had_it = std::erase(finalizers, finalizer_of(ref.kind)) > 0;
    const bool was_idle = std::erase(finalizers, model::kIdleFinalizer) > 0;
    value_at(object, {"metadata", "finalizers"}) = to_json(finalizers);
    return had_it || was_idle;
  };
  try {
    co_await update(client, ref, edit);
  } catch (const NotFound&) {
    co_return false;
  }
  co_return had_it;
}

Task<std::string> remove_and_wait(kube::Client& client, ObjectRef ref, const StringMap& environment,
                                  const os::Console& console) {
  std::optional<Json> left = co_await client.remove(ref, "");
  if (left) left = co_await await_removal(client, ref, kTimeForOperator);
  if (left && ref.kind != model::kRayCluster && ObjectMeta::of(*left).has_finalizer(finalizer_of(ref.kind))) {
    co_await finalize_without_operator(client, *left, environment, console);
    left = co_await await_removal(client, ref, 0s);
  }
  if (!left) co_return "";
  const ObjectMeta meta = ObjectMeta::of(*left);
  co_return fmt::format("is being deleted, and still waits for {}{}", join(meta.finalizers, ", "),
                        meta.has_finalizer(finalizer_of(ref.kind))
                            ? ". If the operator is gone, helio uninstall releases it"
                            : "");
}

}  // namespace helio::remote
