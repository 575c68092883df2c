#include "ray/usage.h"

#include <set>

namespace helio::ray {
namespace {

/// Ray's libraries leave these detached actors behind for statistics. They do no work of their own.
bool is_bookkeeper(JsonView actor) {
  static const std::set<std::string> namespaces = {
      "_dataset_stats_actor", "_train_state_actor",  "ActorLocationTracker", "AutoscalingCoordinator",
      "AutoscalingRequester", "llm_batch_telemetry", "llm_serve_telemetry"};
  return namespaces.contains(actor["ray_namespace"].text());
}

std::string list_where(std::string_view kind, const StringMap& filters) {
  std::string target = fmt::format("/api/v0/{}?limit=1000", kind);
  for (const auto& [key, value] : filters)
    target += fmt::format("&filter_keys={}&filter_predicates=%3D&filter_values={}", key, value);
  return target;
}

Usage read_jobs(const Json& jobs) {
  if (!jobs.is_array()) throw Error("Ray's list of jobs is not a list");
  Usage usage;
  for (const JsonView job : jobs.get_array()) {
    if (!is_final_job_status(job["status"].text())) {
      const std::string id = job["submission_id"].text();
      return {.user = id.empty() ? fmt::format("Driver {} is running", job["job_id"].text())
                                 : fmt::format("Job {} is running", id),
              .last_job_end = {}};
    }
    usage.last_job_end =
        std::max(usage.last_job_end.value_or(Time()), Time(Duration(job["end_time"].integer().value_or(0))));
  }
  return usage;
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

/// A job counts as ended with its entrypoint, even if that has left its driver running.
std::string find_stray_driver(const Json& jobs, JsonView reply) {
  for (const JsonView worker : reply["data"]["result"]["result"].items()) {
    for (const JsonView job : JsonView(jobs).items()) {
      const JsonView driver = job["driver_info"];
      if (job["submission_id"].exists() && driver["node_ip_address"].text() == worker["ip"].text() &&
          parse_integer(driver["pid"].text()) == worker["pid"].integer()) {
        return fmt::format("The driver of job {} is running", job["submission_id"].text());
      }
    }
  }
  return "";
}

}  // namespace

Task<Usage> find_usage(DashboardClient& dashboard) {
  // Jobs first: an actor that a driver starts just before it ends is then still seen.
  const Json jobs = co_await dashboard.get("/api/jobs/");
  Usage usage = read_jobs(jobs);
  if (usage.user.empty() && usage.last_job_end) {
    const std::string target = list_where("workers", {{"is_alive", "true"}, {"worker_type", "DRIVER"}});
    const Json drivers = co_await dashboard.get(target);
    usage.user = find_stray_driver(jobs, drivers);
  }
  // Only an equality is filtered before the list is cut short, and dead actors may be legion. The order is
  // that of an actor's life, so that one which moves on meanwhile is met again.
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
