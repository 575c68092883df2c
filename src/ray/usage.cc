#include "ray/usage.h"

#include <map>
#include <set>

namespace helio::ray {
namespace {

/// Whether this is a detached actor that a Ray library leaves behind for statistics, and that does no work.
bool is_bookkeeper(JsonView actor) {
  static const std::set<std::string> namespaces = {
      "_dataset_stats_actor",     "_dataset_stats_summary_actor", "_train_state_actor",
      "ActorLocationTracker",     "AutoscalingCoordinator",       "AutoscalingRequester",
      "DataUsageCollectionActor", "llm_batch_telemetry",          "llm_serve_telemetry"};
  return namespaces.contains(actor["ray_namespace"].text()) || actor["name"].text() == "mem_tracing_actor";
}

std::string list_where(std::string_view kind, const StringMap& filters) {
  std::string target = fmt::format("/api/v0/{}?limit=1000", kind);
  for (const auto& [key, value] : filters)
    target += fmt::format("&filter_keys={}&filter_predicates=%3D&filter_values={}", key, value);
  return target;
}

/// The submission ids of jobs, by their drivers' addresses and process ids.
using Drivers = std::map<std::pair<std::string, int64_t>, std::string>;

void read_job(JsonView job, Usage& usage, Drivers& drivers) {
  const std::string id = job["submission_id"].text();
  if (!usage.user.empty()) return;
  if (!is_final_job_status(job["status"].text())) {
    usage = {.user = id.empty() ? fmt::format("Driver {} is running", job["job_id"].text())
                                : fmt::format("Job {} is running", id),
             .last_job_end = {}};
    return;
  }
  usage.last_job_end =
      std::max(usage.last_job_end.value_or(Time()), Time(Duration(job["end_time"].integer().value_or(0))));
  const JsonView driver = job["driver_info"];
  const std::optional<int64_t> pid = parse_integer(driver["pid"].text());
  // One head must not be able to fill the memory of an operator that serves many.
  constexpr size_t kMaxDrivers = 100'000;
  if (drivers.size() == kMaxDrivers) throw Error("Ray lists more than {} drivers", kMaxDrivers);
  if (pid && !id.empty())
    drivers[{abbreviate(driver["node_ip_address"].text(), 50), *pid}] = abbreviate(id, 100);
}

std::string read_actors(JsonView reply) {
  const JsonView page = reply["data"]["result"];
  for (const JsonView actor : page["result"].items()) {
    if (actor["ray_namespace"].text() == "serve") return "Serve is running";
    if (!is_bookkeeper(actor))
      return fmt::format("Actor {} is running",
                         abbreviate(actor["name"].text_or(actor["class_name"].text()), 100));
  }
  const bool whole = reply["result"].is_true() && page["result"].json().is_array() &&
                     page["partial_failure_warning"].text().empty() &&
                     page["num_filtered"].integer() == std::ssize(page["result"].items()) &&
                     page["num_after_truncation"].integer() == page["total"].integer();
  if (!whole) throw Error("Ray's list of actors is incomplete");
  return "";
}

/// Finds a driver that outlived its job: Ray marks a job as ended as soon as its entrypoint exits.
std::string find_stray_driver(const Drivers& drivers, JsonView reply) {
  for (const JsonView worker : reply["data"]["result"]["result"].items()) {
    const auto job = drivers.find({worker["ip"].text(), worker["pid"].integer().value_or(0)});
    if (job != drivers.end()) return fmt::format("The driver of job {} is running", job->second);
  }
  return "";
}

}  // namespace

Task<Usage> find_usage(DashboardClient& dashboard) {
  // Check jobs before actors, so that an actor that a driver starts just before it exits is not missed.
  constexpr size_t kMaxStringBytes = 1000;
  Usage usage;
  Drivers drivers;
  const std::function<void(JsonView)> read = [&](JsonView job) { read_job(job, usage, drivers); };
  co_await dashboard.for_each_job(kMaxStringBytes, read);
  if (usage.user.empty() && usage.last_job_end) {
    const std::string target = list_where("workers", {{"is_alive", "true"}, {"worker_type", "DRIVER"}});
    const Json alive = co_await dashboard.get(target);
    usage.user = find_stray_driver(drivers, alive);
  }
  // Query each state separately: Ray applies only equality filters before it truncates the list, and there
  // may be very many dead actors. Lifecycle order ensures that an actor which changes state is still seen.
  static const Strings states = {"DEPENDENCIES_UNREADY", "PENDING_CREATION", "ALIVE", "RESTARTING", "ALIVE"};
  for (const std::string& state : states) {
    if (!usage.user.empty()) break;
    const std::string target = list_where("actors", {{"state", state}});
    const Json actors = co_await dashboard.get(target);
    usage.user = read_actors(actors);
  }
  co_return usage;
}

}  // namespace helio::ray
