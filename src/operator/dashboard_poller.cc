#include "operator/dashboard_poller.h"

#include "base/encoding.h"
#include "kube/wire.h"
#include "os/log.h"
#include "render/auth.h"

namespace helio::op {
namespace {

using plan::JobReport;

constexpr Duration kDirectTimeout = 2s;
constexpr Duration kProxiedTimeout = 10s;
constexpr Duration kQuickPoll = 250ms;
constexpr Duration kSlowPoll = 3s;
constexpr Duration kPauseAfterError = 1s;

/// A job that has been steady for long is unlikely to change in the next instant.
Duration poll_interval(Duration steady_for) { return std::clamp(steady_for / 20, kQuickPoll, kSlowPoll); }

}  // namespace

struct DashboardPoller::Poll {
  plan::JobQuery query;
  std::optional<JobReport> report = {};
  std::optional<Json> submission = {};
  std::string refusal = {};
  std::optional<ray::JobsClient> jobs = {};
  bool abandoned = false;
  os::Notifier changed = {};
};

DashboardPoller::DashboardPoller(kube::Client& client, bool through_api_server, Wake wake)
    : client_(client), through_api_server_(through_api_server), wake_(std::move(wake)) {}

Task<> DashboardPoller::run() { return tasks_.run(os::forever()); }

void DashboardPoller::follow(const kube::WorkKey& key, const std::optional<plan::JobQuery>& query) {
  if (const auto known = polls_.find(key); known != polls_.end()) {
    if (known->second->query == query) return;
    known->second->abandoned = true;
    known->second->changed.notify();
    polls_.erase(known);
  }
  if (!query) return;
  const auto poll = std::make_shared<Poll>(*query);
  polls_[key] = poll;
  tasks_.spawn(keep_polling(key, poll));
}

const JobReport* DashboardPoller::report(const kube::WorkKey& key) const {
  const auto known = polls_.find(key);
  if (known == polls_.end()) return nullptr;
  const std::optional<JobReport>& report = known->second->report;
  return report ? &*report : nullptr;
}

void DashboardPoller::submit(const kube::WorkKey& key, Json request) {
  const auto known = polls_.find(key);
  if (known == polls_.end()) return;
  known->second->submission = std::move(request);
  known->second->report.reset();
  known->second->changed.notify();
}

Task<> DashboardPoller::stop(plan::JobQuery query) {
  ray::JobsClient jobs = co_await connect(query);
  co_await jobs.stop(query.job_id);
}

Task<ray::JobsClient> DashboardPoller::connect(const plan::JobQuery& query) {
  std::string token;
  if (query.token_is_operators) token = co_await client_.token();
  if (!query.token_secret.empty()) {
    const ObjectRef ref{"v1", "Secret", query.ns, query.token_secret};
    const std::optional<Json> secret = co_await client_.get(ref);
    if (secret)
      token = trim(from_base64(JsonView(*secret)["data"][render::kAuthTokenKey].text()).value_or(""));
    if (token.empty()) throw Error("Secret {} has no {}", query.token_secret, render::kAuthTokenKey);
  }
  if (through_api_server_) {
    const std::string prefix =
        fmt::format("{}:{}/proxy", kube::object_path({"v1", "Service", query.ns, query.head_service}),
                    query.service_port);
    const auto proxied = [this, prefix](net::Request request) {
      request.target.insert(0, prefix);
      return client_.send(std::move(request));
    };
    co_return ray::JobsClient(proxied, token, kProxiedTimeout);
  }
  // The Pod's address, since the Service's name may not resolve for half a minute after the head starts.
  const net::Endpoint head{
      .url = {.scheme = "http", .host = query.head_ip, .port = static_cast<uint16_t>(query.port)}};
  const auto direct = [http = std::make_shared<net::HttpClient>(head)](net::Request request) {
    return http->send(std::move(request));
  };
  co_return ray::JobsClient(direct, token, kDirectTimeout);
}

Task<JobReport> DashboardPoller::ask(Poll& poll) {
  JobReport report{.query = poll.query};
  try {
    std::optional<Json> submission = std::exchange(poll.submission, std::nullopt);
    if (!poll.jobs) poll.jobs = co_await connect(poll.query);
    ray::JobsClient& jobs = *poll.jobs;
    if (submission) co_await jobs.submit(std::move(*submission));
    const std::optional<ray::JobInfo> job = co_await jobs.job(poll.query.job_id);
    if (job) {
      report.answer = JobReport::Answer::kFound;
      report.status = job->status;
      report.message = job->message;
      report.start_time = job->start_time;
      report.end_time = job->end_time;
    } else {
      const ray::HeadInfo head = co_await jobs.head();
      report.answer = JobReport::Answer::kUnknownJob;
      report.session = head.session;
      report.message = poll.refusal;
    }
  } catch (const ray::JobRefused& refusal) {
    report.message = poll.refusal = refusal.what();
  } catch (const Error& error) {
    report.message = error.what();
    // The token may be what is wrong.
    poll.jobs.reset();
  }
  co_return report;
}

Task<> DashboardPoller::keep_polling(kube::WorkKey key, std::shared_ptr<Poll> poll) {
  Instant changed_at = os::monotonic_now();
  while (!poll->abandoned) {
    JobReport report = co_await ask(*poll);
    // An answer from before a submission that was ordered meanwhile would only prompt another.
    if (poll->submission || poll->abandoned) continue;
    const Instant now = os::monotonic_now();
    const bool failed = report.answer == JobReport::Answer::kError;
    if (report != poll->report) {
      if (failed)
        log::info("No answer from Ray",
                  {{"namespace", key.ns}, {"name", key.name}, {"error", report.message}});
      poll->report = std::move(report);
      changed_at = now;
      wake_(key);
    }
    co_await poll->changed.wait(now +
                                std::max(poll_interval(now - changed_at), failed ? kPauseAfterError : 0ms));
  }
}

}  // namespace helio::op
