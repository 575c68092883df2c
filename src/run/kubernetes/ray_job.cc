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
