#include "operator/ray/probes.h"

#include <algorithm>

#include "ray/helper_jobs.h"
#include "ray/usage.h"

namespace helio::op {
namespace {

constexpr Duration kTimeout = 2s;
/// Ray is slower to answer lists, and no pass blocks on them.
constexpr Duration kListTimeout = 20s;
constexpr Duration kQuickPoll = 250ms;
constexpr Duration kSlowPoll = 3s;
constexpr Duration kPauseAfterError = 1s;
constexpr int kErrorsToSitOut = 5;

/// Polls less often the longer an answer has stayed the same.
Duration adaptive_pause(Duration steady_for) { return std::clamp(steady_for / 20, kQuickPoll, kSlowPoll); }

/// Drops the client, so that the token is read again, unless the head was not even reached.
template <class Client>
void renew_after(const Error& error, std::optional<Client>& client) {
  if (dynamic_cast<const net::NetworkError*>(&error) == nullptr) client.reset();
}

/// Fetches the end of the job's log. Ray's message includes it only if the entrypoint itself has failed.
Task<std::string> last_log_lines(ray::DashboardClient& dashboard, const plan::JobQuery& query,
                                 const ray::JobInfo& job) {
  const bool lacks_log = job.status == "FAILED" && !contains(job.message, "last available logs");
  if (!lacks_log && query.purpose != plan::JobQuery::Purpose::kLog) co_return "";
  try {
    co_return co_await dashboard.log_tail(query.job_id, job.driver_node);
  } catch (const Error& error) {
    co_return fmt::format("(not available: {})", error.what());
  }
}

Task<plan::JobReport::Outputs> state_of_search(ray::DashboardClient& dashboard, std::string job_id) {
  using Outputs = plan::JobReport::Outputs;
  const std::optional<ray::JobInfo> search = co_await dashboard.job(ray::output_search_id(job_id));
  if (!search) co_return Outputs::kNotSearched;
  co_return search->status == "SUCCEEDED" ? Outputs::kNone : Outputs::kPossible;
}

}  // namespace

Task<JobProbe::Report> JobProbe::ask(HeadAccess& access) {
  Report report{.query = query};
  try {
    if (!dashboard) dashboard = co_await access.dashboard(query.head, kTimeout);
    ray::DashboardClient& jobs = *dashboard;
    const std::optional<ray::JobInfo> job = co_await jobs.job(query.job_id);
    if (job) {
      report.answer = Report::Answer::kFound;
      report.status = job->status;
      report.message = job->message;
      report.start_time = job->start_time;
      report.end_time = job->end_time;
      report.exit_code = job->exit_code;
      report.ran_on_worker = !job->driver_address.empty() && job->driver_address != query.head.ip;
      if (query.purpose != Query::Purpose::kOutputs) {
        report.last_log = co_await last_log_lines(jobs, query, *job);
      } else if (!job->driver_node.empty()) {
        report.outputs = co_await state_of_search(jobs, query.job_id);
      }
    } else {
      const ray::HeadInfo head = co_await jobs.head();
      report.answer = Report::Answer::kUnknownJob;
      report.session = head.session;
    }
  } catch (const Error& error) {
    report.answer = Report::Answer::kError;
    report.message = error.what();
    renew_after(error, dashboard);
  }
  co_return report;
}

Duration JobProbe::pause(const Report& report, Duration steady_for) {
  return std::max(adaptive_pause(steady_for),
                  report.answer == Report::Answer::kError ? kPauseAfterError : 0ms);
}

Task<NodesProbe::Report> NodesProbe::ask(HeadAccess& access) {
  Report report{.query = query};
  try {
    if (!gcs) gcs = co_await access.gcs(query.head, kTimeout);
    const ray::GcsClient& client = *gcs;
    std::vector<ray::Node> nodes = co_await client.nodes();
    for (ray::Node& node : nodes) {
      using State = ray::Node::State;
      if (node.state == State::kDead) continue;
      report.nodes[node.instance.empty() ? node.ip : node.instance] = {
          .is_busy = node.state != State::kIdle,
          .is_draining = node.state == State::kDraining,
          .id = node.id,
          .idle_minutes = node.idle_for / 1min,
          .cpus = node.allocated["CPU"],
          .gpus = node.allocated["GPU"],
          .memory = node.allocated["memory"]};
    }
    last_answer = report;
    errors_in_a_row = 0;
  } catch (const Error& error) {
    renew_after(error, gcs);
    // Reuse the last answer for a few errors, so that a brief outage does not cut a drain short.
    const bool may_pass = last_answer && ++errors_in_a_row <= kErrorsToSitOut;
    report = may_pass ? *last_answer : Report{.query = query, .error = error.what()};
    report.is_stale = may_pass;
  }
  co_return report;
}

Duration NodesProbe::pause(const Report& report, Duration steady_for) {
  constexpr Duration kNowAndThen = 15s;
  return report.query.is_urgent ? std::min(adaptive_pause(steady_for), kPauseAfterError) : kNowAndThen;
}

Task<UsageProbe::Report> UsageProbe::ask(HeadAccess& access) {
  Report report{.query = query};
  try {
    // One refusal of an expired token would restart the idle time.
    if (!dashboard || query.head.wants_kubernetes_token)
      dashboard = co_await access.dashboard(query.head, kListTimeout);
    const ray::Usage usage = co_await ray::find_usage(*dashboard);
    report.is_idle = usage.user.empty();
    report.message = usage.user;
    report.last_job_end = usage.last_job_end;
  } catch (const Error& error) {
    report.message = error.what();
    renew_after(error, dashboard);
  }
  co_return report;
}

Duration UsageProbe::pause(const Report& report, Duration /*steady_for*/) { return report.query.period; }

Task<ServeProbe::Report> ServeProbe::ask(HeadAccess& access) {
  Report report{.query = query};
  try {
    if (!dashboard) dashboard = co_await access.dashboard(query.head, kListTimeout);
    ray::DashboardClient& serve = *dashboard;
    const Json details = co_await serve.serve_details();
    report.applications = model::applications_in(details);
    report.replicas = model::replica_places_in(details);
    if (query.config_hash.empty()) report.running_config = to_json_text(model::config_in(details));
  } catch (const Error& error) {
    report.error = error.what();
    renew_after(error, dashboard);
  }
  co_return report;
}

Duration ServeProbe::pause(const Report& report, Duration steady_for) {
  // The answer lists every replica, so it costs the head more than a job's status does.
  return std::max(adaptive_pause(steady_for), report.error.empty() ? 2 * kQuickPoll : kPauseAfterError);
}

Task<ProxyProbe::Report> ProxyProbe::ask(HeadAccess& access) {
  // A busy proxy may be the only one, so a single timeout must not take it out of the Service.
  constexpr int kErrorsToBelieve = 3;
  if (!proxy) proxy = access.network().pod_port(query.head, query.port, query.uses_tls);
  net::Request request{.target = "/-/healthz", .timeout = kTimeout, .max_reply_bytes = size_t{64} << 10U};
  try {
    const net::Response response = co_await proxy(std::move(request));
    is_healthy = response.ok();
    errors_in_a_row = 0;
  } catch (const Error&) {
    errors_in_a_row = std::min(errors_in_a_row + 1, kErrorsToBelieve);
    if (errors_in_a_row == kErrorsToBelieve) is_healthy = false;
  }
  co_return Report{query, is_healthy};
}

Duration ProxyProbe::pause(const Report& /*report*/, Duration steady_for) {
  return std::min(adaptive_pause(steady_for), kPauseAfterError);
}

Task<RecorderProbe::Report> RecorderProbe::ask(HeadAccess& access) {
  constexpr Duration kTimeForRecorder = 1s;
  for (const std::string& url : query.urls) {
    const net::Request request{
        .target = "/copying/" + query.job_uid, .timeout = kTimeForRecorder, .max_reply_bytes = 1024};
    try {
      const HeadNetwork::Transport recorder = access.network().recorder(url);
      const net::Response response = co_await recorder(request);
      if (response.ok() && response.body == "true") co_return Report{query, true};
    } catch (const Error&) {
      continue;
    }
  }
  co_return Report{query, false};
}

Duration RecorderProbe::pause(const Report& report, Duration /*steady_for*/) {
  return report.is_copying ? kQuickPoll : kSlowPoll;
}

}  // namespace helio::op
