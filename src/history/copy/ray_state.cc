#include "history/copy/ray_state.h"

#include <algorithm>
#include <cmath>

#include "base/encoding.h"
#include "history/copy/log_kinds.h"
#include "history/secrets/withhold.h"

namespace helio::history {
namespace {

using Fields = std::initializer_list<std::string_view>;

constexpr size_t kMaxMessageBytes = 8000;
constexpr const char* kFailedTasks =
    "/api/v0/tasks?detail=1&limit=200&filter_keys=state&filter_predicates=%3D&filter_values=FAILED";

/// Puts a message into `kept`, without secrets and not too long.
void keep_message(JsonView message, const char* key, Json& kept, const Mask& mask) {
  if (message.text().empty()) return;
  std::string text = mask.apply(message.text());
  // An error in setting up a runtime environment quotes all of it.
  if (contains(text, "env_vars")) text = clean_daemon_log(text);
  value_at(kept, {key}) = abbreviate_middle(printable(text, "\n\t"), kMaxMessageBytes);
}

Json list_to_keep(JsonView reply, Fields fields, const Mask& mask) {
  const JsonView page = reply["data"]["result"];
  Json list = JsonObject{{"total", page["num_filtered"].integer().value_or(0)}, {"items", JsonArray()}};
  for (const JsonView item : page["result"].items()) {
    Json& kept = array_at(list, {"items"}).emplace_back(JsonObject());
    copy_members(item, fields, kept);
    for (const char* key : {"name", "state_message", "error_message"})
      keep_message(item[key], key, kept, mask);
    for (const auto& cause : item["death_cause"].members()) {
      for (const char* key : {"error_message", "formatted_exception_string"})
        keep_message(JsonView(cause.value())[key], "error_message", kept, mask);
    }
  }
  return list;
}

Json tasks_to_keep(JsonView reply, const Mask& mask) {
  return list_to_keep(reply,
                      {"task_id", "attempt_number", "job_id", "actor_id", "type", "func_or_class_name",
                       "node_id", "worker_pid", "worker_id", "state", "task_log_info", "error_type",
                       "required_resources", "start_time_ms", "end_time_ms"},
                      mask);
}

Json amount(double asked, double used) {
  return JsonObject{{"asked", asked}, {"used", std::round(used * 100) / 100}};
}

/// How many GPUs Ray has given to tasks and actors, from lines such as "1.0/8.0 GPU".
std::optional<double> allocated_gpus(const std::string& logical_resources) {
  for (const std::string& line : split(logical_resources, '\n')) {
    if (line.ends_with(" GPU")) return parse_real(cut_at('/', line).first);
  }
  return std::nullopt;
}

/// The GPUs that compute anything or, if the node cannot tell, those that are allocated.
std::optional<double> busy_gpus(JsonView node, std::optional<double> allocated) {
  const auto is_busy = [](JsonView gpu) { return gpu["utilizationGpu"].number() > 0; };
  const auto is_measured = [](JsonView gpu) { return gpu["utilizationGpu"].number().has_value(); };
  const JsonArray& gpus = node["gpus"].items();
  return std::ranges::any_of(gpus, is_measured) ? static_cast<double>(std::ranges::count_if(gpus, is_busy))
                                                : allocated;
}

Json usage_of(JsonView node, JsonView asked, std::optional<double> allocated) {
  const auto number = [](JsonView value) { return value.number().value_or(0); };
  const JsonView offered = node["raylet"]["resourcesTotal"];
  double gpus = 0;
  double gpu_memory = 0;
  double gpu_memory_used = 0;
  constexpr double kMebibyte = 1 << 20;
  for (const JsonView gpu : node["gpus"].items()) {
    gpus += number(gpu["utilizationGpu"]) / 100;
    gpu_memory += number(gpu["memoryTotal"]) * kMebibyte;
    gpu_memory_used += number(gpu["memoryUsed"]) * kMebibyte;
  }
  Json usage = JsonObject{
      {"cpu", amount(number(asked.exists() ? asked["cpu"] : offered["CPU"]),
                     number(node["cpu"]) / 100 * number(node["cpus"][0]))},
      {"memory", amount(number(asked.exists() ? asked["memory"] : node["mem"][0]), number(node["mem"][3]))}};
  if (const double wanted = number(asked.exists() ? asked["gpus"] : offered["GPU"]); wanted > 0) {
    value_at(usage, {"gpus"}) = amount(wanted, node["gpus"].items().empty() ? allocated.value_or(0) : gpus);
    value_at(usage, {"gpuMemory"}) = amount(gpu_memory, gpu_memory_used);
  }
  return usage;
}

template <class Combine>
void combine_amounts(Json& into, JsonView from, const Combine& combine) {
  for (const auto& resource : from.members()) {
    for (const auto& part : JsonView(resource.value()).members()) {
      Json& value = value_at(into, {resource.key(), part.key()});
      value = combine(JsonView(value).number().value_or(0), JsonView(part.value()).number().value_or(0));
    }
  }
}

}  // namespace

Json job_to_keep(JsonView job, Mask& mask) {
  Json kept = JsonObject();
  copy_members(job,
               {"type", "job_id", "submission_id", "status", "error_type", "start_time", "end_time",
                "driver_node_id", "driver_exit_code"},
               kept);
  const Json request = withhold_from_request(job, mask);
  keep_message(JsonView(request)["entrypoint"], "entrypoint", kept, mask);
  keep_message(job["message"], "message", kept, mask);
  return kept;
}

Task<> save_ray_state(ray::DashboardClient& dashboard, OpenRun& run, JsonArray jobs, NodeNames& names) {
  const ray::HeadInfo head = co_await dashboard.head();
  const std::string folder = "ray/" + to_segment(head.session) + "/";
  Json list = JsonObject{{"total", jobs.size()}};
  value_at(list, {"items"}) = std::move(jobs);
  co_await run.put_json(folder + "jobs.json", list);
  Json reply = co_await dashboard.get("/api/v0/nodes?detail=1&limit=2000");
  list = list_to_keep(reply,
                      {"node_id", "node_ip", "is_head_node", "state", "resources_total", "labels",
                       "start_time_ms", "end_time_ms"},
                      *run.mask);
  StringMap listed;
  for (Json& node : array_at(list, {"items"})) {
    const std::string id = JsonView(node)["node_id"].text();
    std::string name = lookup(names.by_id, id);
    if (name.empty()) name = lookup(names.by_address, JsonView(node)["node_ip"].text());
    value_at(node, {"logs"}) = listed[id] = name;
  }
  names.by_id = std::move(listed);
  co_await run.put_json(folder + "nodes.json", list);
  reply = co_await dashboard.get("/api/v0/actors?detail=1&limit=1000");
  list = list_to_keep(reply,
                      {"actor_id", "class_name", "state", "job_id", "node_id", "pid", "ray_namespace",
                       "required_resources", "is_detached", "num_restarts"},
                      *run.mask);
  co_await run.put_json(folder + "actors.json", list);
  reply = co_await dashboard.get(kFailedTasks);
  co_await run.put_json(folder + kFailedTasksFile, tasks_to_keep(reply, *run.mask));
  reply = co_await dashboard.get("/api/v0/tasks?detail=1&limit=1000");
  co_await run.put_json(folder + "tasks.json", tasks_to_keep(reply, *run.mask));
}

Task<> save_failed_tasks(ray::DashboardClient& dashboard, OpenRun& job) {
  if (job.record.ray_job_id.empty()) co_return;
  const Json reply =
      co_await dashboard.get(fmt::format("{}&filter_keys=job_id&filter_predicates=%3D&filter_values={}",
                                         kFailedTasks, url_escape(job.record.ray_job_id)));
  const Json tasks = tasks_to_keep(reply, *job.mask);
  // A head that has restarted knows of none, which must not erase those from before.
  if (!JsonView(tasks)["items"].items().empty()) co_await job.put_json(kFailedTasksFile, tasks);
}

UsageSample read_usage(JsonView summary, const std::vector<NodeFacts>& nodes, Time now) {
  std::map<std::string, const NodeFacts*> by_address;
  for (const NodeFacts& node : nodes) by_address[node.ip] = &node;
  UsageSample sample;
  for (const JsonView node : summary["data"]["summary"].items()) {
    if (node["raylet"]["state"].text() != "ALIVE" || !node["cpu"].exists()) continue;
    const auto known = by_address.extract(node["ip"].text());
    if (!known) continue;
    const std::optional<double> allocated =
        allocated_gpus(summary["data"]["nodeLogicalResources"][node["raylet"]["nodeId"].text()].text());
    const Json usage = usage_of(node, known.mapped()->asked, allocated);
    if (const std::optional<double> busy = busy_gpus(node, allocated))
      sample.idle_gpus[known.mapped()->name] =
          std::max(0.0, JsonView(usage)["gpus"]["asked"].number().value_or(0) - *busy);
    combine_amounts(sample.total, usage, std::plus());
    Json line = JsonObject{{"at", format_time(now)}, {"node", known.mapped()->name}};
    merge_patch(line, usage);
    sample.lines += to_json_text(line) + "\n";
  }
  return sample;
}

void raise_peak(Json& peak, JsonView total) {
  combine_amounts(peak, total, [](double one, double other) { return std::max(one, other); });
}

}  // namespace helio::history
