#include "operator/ray/probes.h"

#include <algorithm>

#include "os/log.h"
#include "ray/helper_jobs.h"
#include "ray/usage.h"

namespace helio::op {
namespace {

constexpr Duration kTimeout = 2s;
/// Lists take Ray longer, and nobody waits for them.
constexpr Duration kListTimeout = 20s;
constexpr Duration kQuickPoll = 250ms;
constexpr Duration kSlowPoll = 3s;
constexpr Duration kPauseAfterError = 1s;
constexpr int kErrorsToSitOut = 5;

/// What has been steady for long is unlikely to change in the next instant.
Duration adaptive_pause(Duration steady_for) { return std::clamp(steady_for / 20, kQuickPoll, kSlowPoll); }

/// The token may be what is wrong, unless the head was not even reached.
template <class Client>
void renew_after(const Error& error, std::optional<Client>& client) {
  if (dynamic_cast<const net::NetworkError*>(&error) == nullptr) client.reset();
}

/// Ray's message has them only if the entrypoint itself has failed.
Task<std::string> last_log_lines(ray::DashboardClient& dashboard, const plan::JobQuery& query,
                                 const ray::JobInfo& job) {
  const bool lacks_log = job.status == "FAILED" && !contains(job.message, "last available logs");
  if (!lacks_log && query.errand != plan::JobQuery::Errand::kFetchLog) co_return "";
  try {
    co_return co_await dashboard.log_tail(query.job_id, job.driver_node);
  } catch (const Error& error) {
    co_return fmt::format("(not available: {})", error.what());
  }
}

Task<> submit_to_its_session(ray::DashboardClient& dashboard, plan::SubmitJob job) {
  if (!job.session.empty()) {
    const ray::HeadInfo head = co_await dashboard.head();
    if (head.session != job.session) co_return;
  }
  co_await dashboard.submit(std::move(job.request));
}

using State = ray::Node::State;

/// Returns false for a node that should be drained and cannot be.
Task<bool> drain_if_asked(const ray::GcsClient& gcs, const ray::Node& node, const plan::NodesQuery& query) {
  const auto drain = std::ranges::find_if(query.drains, [&](const plan::NodesQuery::Drain& one) {
    return node.instance.empty() ? node.ip == one.ip : node.instance == one.pod;
  });
  if (drain == query.drains.end() || node.state == State::kDraining) co_return true;
  try {
    co_await gcs.drain(node.id, drain->deadline);
  } catch (const Error& error) {
    log::warn("Cannot drain a node",
              {{"namespace", query.head.ns}, {"pod", drain->pod}, {"error", error.what()}});
    co_return false;
  }
  co_return true;
}

}  // namespace

Task<JobProbe::Report> JobProbe::ask(HeadAccess& access) {
  Report report{.query = query};
  try {
    std::optional<plan::SubmitJob> to_send = std::exchange(submission, std::nullopt);
    if (!dashboard) dashboard = co_await access.dashboard(query.head, kTimeout);
    ray::DashboardClient& jobs = *dashboard;
    const bool submits = to_send.has_value();
    if (to_send) co_await submit_to_its_session(jobs, std::move(*to_send));
    if (query.errand == Query::Errand::kStop) co_await jobs.stop(query.job_id);
    const std::optional<ray::JobInfo> job = co_await jobs.job(query.job_id);
    if (job) {
      report.answer = Report::Answer::kFound;
      report.status = job->status;
      report.message = job->message;
      report.start_time = job->start_time;
      report.end_time = job->end_time;
      report.exit_code = job->exit_code;
      report.ran_on_worker = !job->driver_address.empty() && job->driver_address != query.head.ip;
      const bool is_about_outputs = query.errand >= Query::Errand::kFindOutputs;
      if (!is_about_outputs) report.last_log = co_await last_log_lines(jobs, query, *job);
      if (is_about_outputs && !job->driver_node.empty() &&
          (report.ran_on_worker || query.errand == Query::Errand::kFindOutputs))
        report.may_have_outputs = co_await ray::may_have_outputs(jobs, query.job_id, report.ran_on_worker);
    } else {
      const ray::HeadInfo head = co_await jobs.head();
      report.answer = Report::Answer::kUnknownJob;
      report.session = head.session;
      report.message = refusal;
      // It will be sent again, which a head that keeps forgetting must not turn into a busy loop.
      if (submits) co_await os::sleep_for(kQuickPoll);
    }
  } catch (const ray::RequestRefused& refused) {
    report.answer = Report::Answer::kError;
    report.message = refusal = refused.what();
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
    const std::vector<ray::Node> nodes = co_await client.nodes();
    for (const ray::Node& node : nodes) {
      if (node.state == State::kDead) continue;
      const bool is_worth_waiting_for = co_await drain_if_asked(client, node, query);
      if (is_worth_waiting_for)
        report.is_busy[node.instance.empty() ? node.ip : node.instance] = node.state != State::kIdle;
    }
    last_answer = report;
    errors_in_a_row = 0;
  } catch (const Error& error) {
    renew_after(error, gcs);
    // One slow moment must not cut short a drain that is under way.
    const bool may_pass = last_answer && ++errors_in_a_row <= kErrorsToSitOut;
    report = may_pass ? *last_answer : Report{.query = query, .error = error.what()};
  }
  co_return report;
}

Duration NodesProbe::pause(const Report& /*report*/, Duration steady_for) {
  return std::min(adaptive_pause(steady_for), kPauseAfterError);
}

Task<UsageProbe::Report> UsageProbe::ask(HeadAccess& access) {
  Report report{.query = query};
  try {
    if (!dashboard) dashboard = co_await access.dashboard(query.head, kListTimeout);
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
    try {
      if (must_send) co_await serve.deploy(query.config);
      must_send = false;
    } catch (const ray::RequestRefused& refused) {
      report.refusal = refused.what();
    }
    const Json details = co_await serve.serve_details();
    report.applications = model::applications_in(details);
    if (query.config.empty()) {
      report.running_config = to_json_text(model::config_in(details));
    } else if (report.applications.empty()) {
      // The head has started anew, in the same Pod.
      must_send = must_send || !JsonView(parse_json(query.config))["applications"].items().empty();
    }
  } catch (const Error& error) {
    report.error = error.what();
    renew_after(error, dashboard);
  }
  co_return report;
}

Duration ServeProbe::pause(const Report& report, Duration steady_for) {
  constexpr Duration kPauseAfterRefusal = 10s;
  if (!report.refusal.empty()) return kPauseAfterRefusal;
  // The answer lists every replica, so it costs the head more than that about a job.
  return std::max(adaptive_pause(steady_for), report.error.empty() ? 2 * kQuickPoll : kPauseAfterError);
}

Task<ProxyProbe::Report> ProxyProbe::ask(HeadAccess& access) {
  // A busy proxy may be the only one, so a slow answer alone must not cut it off.
  constexpr int kErrorsToBelieve = 3;
  if (!proxy) proxy = access.pod_port(query.head, query.port, query.uses_tls);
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

}  // namespace helio::op
