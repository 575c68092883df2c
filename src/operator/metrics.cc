#include "operator/metrics.h"

#include <array>

#include "os/process_metrics.h"
#include "plan/core/controller.h"
#include "render/install/install.h"

namespace helio::op {
namespace {

constexpr std::array kSeconds = {0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0};
constexpr std::array kBytes = {64.0,    256.0,    512.0,     1024.0,    4096.0,    16384.0,
                               65536.0, 262144.0, 1048576.0, 4194304.0, 16777216.0};

StringMap controller_of(const std::string& kind) { return {{"controller", to_lower(kind)}}; }
StringMap queue_of(const std::string& kind) {
  return {{"controller", to_lower(kind)}, {"name", to_lower(kind)}};
}

double seconds_since(std::chrono::steady_clock::time_point moment) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - moment).count();
}

}  // namespace

Metrics::Metrics(std::string api_host, int64_t workers) : api_host_(std::move(api_host)) {
  // Alerts expect these to exist from the start.
  for (const model::Kind* kind : model::all_kinds()) {
    recorded_.add("controller_runtime_max_concurrent_reconciles", controller_of(kind->name),
                  static_cast<double>(workers));
    for (const char* name :
         {"controller_runtime_active_workers", "controller_runtime_reconcile_errors_total"})
      recorded_.add(name, controller_of(kind->name), 0);
    for (const char* name :
         {"workqueue_adds_total", "workqueue_depth", "workqueue_retries_total",
          "workqueue_unfinished_work_seconds", "workqueue_longest_running_processor_seconds"}) {
      recorded_.add(name, queue_of(kind->name), 0);
    }
  }
}

void Metrics::note_queued(const kube::WorkKey& key) {
  queued_at_[key] = Moment::clock::now();
  recorded_.add("workqueue_adds_total", queue_of(key.kind), 1);
}

void Metrics::note_pass_started(const kube::WorkKey& key) {
  started_at_[key] = Moment::clock::now();
  if (const auto queued = queued_at_.extract(key)) {
    recorded_.observe("workqueue_queue_duration_seconds", queue_of(key.kind), kSeconds,
                      seconds_since(queued.mapped()));
  }
}

void Metrics::note_pass_ended(const kube::WorkKey& key, bool succeeded) {
  const double seconds = seconds_since(started_at_.extract(key).mapped());
  StringMap labels = controller_of(key.kind);
  recorded_.observe("controller_runtime_reconcile_time_seconds", labels, kSeconds, seconds);
  recorded_.observe("workqueue_work_duration_seconds", queue_of(key.kind), kSeconds, seconds);
  recorded_.add("controller_runtime_reconcile_errors_total", labels, succeeded ? 0 : 1);
  recorded_.add("workqueue_retries_total", queue_of(key.kind), succeeded ? 0 : 1);
  labels["result"] = succeeded ? "success" : "error";
  recorded_.add("controller_runtime_reconcile_total", labels, 1);
}

void Metrics::note_request(const kube::RequestRecord& request) {
  const std::string method(request.method);
  const StringMap outcome = {{"code", request.status == 0 ? "<error>" : std::to_string(request.status)},
                             {"host", api_host_},
                             {"method", method}};
  recorded_.add("rest_client_requests_total", outcome, 1);
  const StringMap labels = {{"host", api_host_}, {"verb", method}};
  if (request.is_retry)
    recorded_.add("rest_client_request_retries_total",
                  {{"code", outcome.at("code")}, {"host", api_host_}, {"verb", method}}, 1);
  recorded_.observe("rest_client_request_duration_seconds", labels, kSeconds, request.elapsed.count());
  recorded_.observe("rest_client_rate_limiter_duration_seconds", labels, kSeconds,
                    std::chrono::duration<double>(request.throttled).count());
  recorded_.observe("rest_client_request_size_bytes", labels, kBytes,
                    static_cast<double>(request.bytes_sent));
  recorded_.observe("rest_client_response_size_bytes", labels, kBytes,
                    static_cast<double>(request.bytes_received));
}

std::string Metrics::text(bool leading) const {
  Exposition metrics = recorded_;
  for (const auto& [key, moment] : queued_at_) metrics.add("workqueue_depth", queue_of(key.kind), 1);
  for (const auto& [key, moment] : started_at_) {
    metrics.add("controller_runtime_active_workers", controller_of(key.kind), 1);
    metrics.add("workqueue_unfinished_work_seconds", queue_of(key.kind), seconds_since(moment));
    metrics.raise_to("workqueue_longest_running_processor_seconds", queue_of(key.kind),
                     seconds_since(moment));
  }
  metrics.add("leader_election_master_status", {{"name", render::kLeaseName}}, leading ? 1 : 0);
  os::add_process_metrics(metrics);
  return metrics.text();
}

std::string object_metrics(const plan::Observed& observed, const RayPoller& ray) {
  Exposition metrics;
  for (const plan::Controller* controller : plan::controllers()) {
    if (controller->add_metrics == nullptr) continue;
    for (const plan::StoredObject* one : observed.all(controller->kind.name)) {
      const Json object = one->parse();
      controller->add_metrics(object, metrics);
      if (controller->add_live_metrics == nullptr) continue;
      const RayPoller::Snapshot heard = ray.snapshot({one->kind, ObjectRef::of(object).ns, one->name});
      controller->add_live_metrics(object, observed, heard.answers, metrics);
    }
  }
  return metrics.text();
}

}  // namespace helio::op
