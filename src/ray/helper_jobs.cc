#include "ray/helper_jobs.h"

#include "base/encoding.h"
#include "embedded/cancel_job_py.h"
#include "embedded/find_outputs_py.h"
#include "os/event_loop.h"
#include "os/system.h"

namespace helio::ray {
namespace {

constexpr Duration kCheckPeriod = 100ms;
constexpr const char* kHelperMark = "heliostat.dev/helper";

std::string short_hash(const std::string& text) { return to_hex(Sha1().add(text).digest().substr(0, 6)); }

Json python_job(const std::string& id, std::string_view options, std::string_view script,
                const Json& argument) {
  return JsonObject{
      {"submission_id", id},
      {"metadata", JsonObject{{kHelperMark, "true"}}},
      {"entrypoint", fmt::format("exec \"$(command -v python || command -v python3)\" {} {} {}", options,
                                 shell_quote(script), shell_quote(to_json_text(argument)))}};
}

Task<> await_end(DashboardClient& dashboard, std::string id, std::optional<JobInfo>& info) {
  while (true) {
    info = co_await dashboard.job(id);
    if (!info || info->has_ended()) co_return;
    co_await os::sleep_for(kCheckPeriod);
  }
}

/// Describes a job to find_outputs.py, given the job's record from Ray.
Json search_subject(JsonView job) {
  const auto seconds = [&](const char* field, double otherwise) {
    return job[field].number().value_or(otherwise) / 1000;
  };
  constexpr double kNever = 1e15;
  const std::string id = job["submission_id"].text();
  const std::string folder = job["runtime_env"]["working_dir"].text();
  return JsonObject{{"id", id},
                    {"start", seconds("start_time", 0)},
                    {"end", seconds("end_time", kNever)},
                    {"is_upload", !folder.empty() && !folder.starts_with("local://")},
                    {"is_own_folder", folder.ends_with(short_hash(id) + ".zip")}};
}

/// Pins `request` to the node that ran `job`. Older Ray can select a node only by IP, which nodes may share.
void place_on_node_of(const JobInfo& job, const std::string& ray_version, Json& request) {
  constexpr std::pair<int64_t, int64_t> kFirstWithLabels{2, 54};
  constexpr double kLeastShare = 0.001;
  const Strings numbers = split(ray_version, '.');
  const auto number = [&](size_t at) {
    return at < numbers.size() ? parse_integer(numbers[at]).value_or(0) : 0;
  };
  if (std::pair(number(0), number(1)) >= kFirstWithLabels) {
    value_at(request, {"entrypoint_label_selector", "ray.io/node-id"}) = job.driver_node;
  } else if (job.may_run_on_worker && !job.driver_address.empty()) {
    value_at(request, {"entrypoint_resources", "node:" + job.driver_address}) = kLeastShare;
  }
}

Task<> search_outputs(DashboardClient& dashboard, std::string job_id, std::string own_id, Json argument) {
  const Json record = co_await dashboard.get("/api/jobs/" + url_escape(job_id));
  const Json version = co_await dashboard.get("/api/version");
  const JsonView runtime_env = JsonView(record)["runtime_env"];
  value_at(argument, {"job"}) = search_subject(record);
  // Use Python's isolated mode (-I), or a user's file could shadow a standard module.
  Json request = python_job(own_id, "-I -c", embedded::find_outputs_py, argument);
  if (const std::string folder = runtime_env["working_dir"].text(); !folder.empty())
    value_at(request, {"runtime_env", "working_dir"}) = folder;
  if (const JsonView zone = runtime_env["env_vars"]["TZ"]; zone.exists())
    value_at(request, {"runtime_env", "env_vars", "TZ"}) = zone.json();
  place_on_node_of(JobInfo::from(record), JsonView(version)["ray_version"].text(), request);
  co_await dashboard.submit(std::move(request));
}

}  // namespace

std::string own_package_name(const std::string& name, const std::string& job_id) {
  return fmt::format("{}_{}.zip", os::Path(name).stem().string(), short_hash(job_id));
}

Task<> offer_outputs(DashboardClient& dashboard, std::string job_id, std::string own_id,
                     uintmax_t max_bytes) {
  Json argument = JsonObject{{"shelf", own_id}, {"max_bytes", max_bytes}};
  return search_outputs(dashboard, std::move(job_id), std::move(own_id), std::move(argument));
}

std::string output_search_id(const std::string& job_id) { return "helio-any-outputs-" + short_hash(job_id); }

Task<> start_output_search(DashboardClient& dashboard, const std::string& job_id, bool holds_node) {
  return search_outputs(dashboard, job_id, output_search_id(job_id), JsonObject{{"holds_node", holds_node}});
}

Task<> cancel_pending_job(DashboardClient& dashboard, std::string job_id) {
  constexpr Duration kPatience = 1min;
  const std::string id = "helio-cancel-" + to_hex(os::random_bytes(6));
  co_await dashboard.submit(python_job(id, "-c", embedded::cancel_job_py, Json(job_id)));
  std::optional<JobInfo> info;
  co_await os::race(await_end(dashboard, id, info), os::sleep_for(kPatience));
  co_await dismiss(dashboard, id);
}

Task<> dismiss(DashboardClient& dashboard, std::string helper_id) {
  // Do not delete the job's record: if it is deleted this soon, Ray recreates it as a failed job.
  try {
    co_await dashboard.stop(std::move(helper_id));
  } catch (const Error&) {
    // The helper job exits by itself eventually.
    co_return;
  }
}

bool is_helper(JsonView job) { return job["metadata"][kHelperMark].exists(); }

}  // namespace helio::ray
