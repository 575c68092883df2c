#include "run/kubernetes/ray_job.h"

#include <algorithm>

#include "base/encoding.h"
#include "kube/pod_streams.h"
#include "model/job/job.h"
#include "model/job/status.h"
#include "remote/deletion.h"
#include "remote/objects.h"
#include "remote/progress.h"
#include "render/job/job.h"
#include "run/kubernetes/job_lifetime.h"

namespace helio::run::kubernetes {
namespace {

constexpr Duration kTimeToRecordTheEnd = 30s;

/// A hash of the spec as requested. The stored spec differs: it gains defaults and loses empty values.
constexpr const char* kSpecHash = "cli.heliostat.dev/spec-hash";

std::string hash_of(Json spec, bool any_id_will_do) {
  if (any_id_will_do) object_at(spec, {}).erase("jobId");
  return to_hex(Sha1().add(to_json_text(spec)).digest());
}

bool can_be_resumed(JsonView existing, const std::string& hash) {
  return existing["metadata"]["annotations"][kSpecHash].text() == hash &&
         existing["status"]["jobStatus"].text().empty() && !remote::job_has_ended(existing) &&
         !ObjectMeta::of(existing).deleting;
}

Task<> until_recorded(kube::Client& client, ObjectRef ray_job) {
  const os::Console silent{.note = [](std::string_view) {}, .output = -1};
  try {
    co_await remote::wait_until(client, std::move(ray_job), remote::job_has_ended, silent);
  } catch (const Error&) {
    // The RayJob may have been deleted, as its deletionStrategy can ask.
    co_return;
  }
}

}  // namespace

Task<Json> create_or_resume(kube::Client& client, Json ray_job, bool any_id_will_do,
                            const os::Console& console) {
  const std::string hash = hash_of(JsonView(ray_job)["spec"].json(), any_id_will_do);
  value_at(ray_job, {"metadata", "annotations", kSpecHash}) = hash;
  co_await limit_the_wait(client, ray_job);
  try {
    co_return co_await client.create(ray_job);
  } catch (const kube::ApiError& error) {
    if (!error.is_conflict()) throw;
  }
  const ObjectRef ref = ObjectRef::of(ray_job);
  Json existing = co_await remote::fetch(client, ref);
  if (JsonView(existing)["status"]["reason"].text() == model::kAbandoned) {
    console.note(fmt::format("Replacing RayJob {}, whose job was never submitted", ref.name));
    co_await remote::remove_and_wait(client, ObjectRef::of(existing), {}, console);
    co_return co_await client.create(ray_job);
  }
  if (!can_be_resumed(existing, hash)) {
    const std::string reminder = co_await reminder_of_outputs(client, existing);
    if (!reminder.empty()) console.note(reminder);
    throw Error("RayJob {} already exists; choose another name, or remove it with helio delete -n {} {}",
                ref.name, ref.ns, remote::reference_to(ref));
  }
  console.note(fmt::format("RayJob {} is there already, and still waits for its job", ref.name));
  co_return existing;
}

ray::JobInfo recorded_end(const model::JobStatus& status) {
  ray::JobInfo end;
  end.status = status.phase == model::JobPhase::kFailed ? "FAILED" : status.ray_status;
  end.message = status.message;
  return end;
}

Task<> let_status_catch_up(kube::Client& client, ObjectRef ray_job) {
  return os::race(until_recorded(client, std::move(ray_job)), os::sleep_for(kTimeToRecordTheEnd));
}

Task<bool> copy_submitter_log(kube::Client& client, ObjectRef ray_job, int output) {
  const kube::Selection submitters = remote::submitter_pods(ray_job);
  const std::vector<Json> pods = co_await client.list(submitters);
  if (pods.empty()) co_return false;
  const JsonView newest =
      *std::ranges::max_element(pods, {}, [](JsonView pod) { return ObjectMeta::of(pod).created_at; });
  const StringMap options = {{"container", render::submitter_container_of(newest)["name"].text()}};
  const kube::ByteSink copy = [output](std::string_view bytes) { os::write_all(output, bytes); };
  co_await kube::read_log(client, ObjectRef::of(newest), options, copy);
  co_return true;
}

}  // namespace helio::run::kubernetes
