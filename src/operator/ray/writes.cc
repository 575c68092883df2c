#include "operator/ray/writes.h"

#include "operator/ray/code_upload.h"
#include "ray/helper_jobs.h"

namespace helio::op {
namespace {

/// The dashboard client allows longer for requests that carry data.
constexpr Duration kWriteTimeout = 2s;

Task<> send(HeadAccess& access, const plan::SubmitJob& job) {
  ray::DashboardClient dashboard = co_await access.dashboard(job.query.head, kWriteTimeout);
  co_await upload_stored_code(access, dashboard, job.query.head.ns, job.stored_code, job.request);
  if (!job.session.empty()) {
    const ray::HeadInfo head = co_await dashboard.head();
    if (head.session != job.session) co_return;
  }
  co_await dashboard.submit(job.request);
}

Task<> send(HeadAccess& access, const plan::StopJob& stop) {
  ray::DashboardClient dashboard = co_await access.dashboard(stop.query.head, kWriteTimeout);
  co_await dashboard.stop(stop.query.job_id);
}

Task<> send(HeadAccess& access, const plan::FindOutputs& search) {
  ray::DashboardClient dashboard = co_await access.dashboard(search.query.head, kWriteTimeout);
  co_await ray::start_output_search(dashboard, search.query.job_id, search.holds_node);
}

Task<> send(HeadAccess& access, const plan::DrainNodes& drain) {
  const ray::GcsClient gcs = co_await access.gcs(drain.query.head, kWriteTimeout);
  // Keep draining the other nodes if one fails.
  std::string failure;
  for (const auto& node : drain.deadlines) {
    try {
      co_await gcs.drain(node.first, node.second);
    } catch (const Error& error) {
      failure = error.what();
    }
  }
  if (!failure.empty()) throw Error(failure);
}

Task<> send(HeadAccess& access, const plan::DeployServe& deploy) {
  ray::DashboardClient dashboard = co_await access.dashboard(deploy.query.head, kWriteTimeout);
  const Json config = parse_json(deploy.config);
  co_await upload_stored_code(access, dashboard, deploy.query.head.ns, deploy.stored_code, config);
  co_await dashboard.deploy(deploy.config);
}

}  // namespace

Task<plan::WriteOutcome> send_to_ray(HeadAccess& access, plan::RayWrite write) {
  using Result = plan::WriteOutcome::Result;
  Task<> sending = std::visit([&](const auto& one) { return send(access, one); }, write);
  plan::WriteOutcome outcome{Result::kAccepted};
  try {
    co_await std::move(sending);
  } catch (const ray::RequestRefused& refused) {
    outcome = {Result::kRefused, refused.what()};
  } catch (const Error& error) {
    outcome = {Result::kFailed, error.what()};
  }
  co_return outcome;
}

}  // namespace helio::op
