#include "console/dashboard/saved_state.h"

#include <algorithm>
#include <set>

namespace helio::console {
namespace {

/// The pages tell a missing value from a null, and only the latter was stored as absent.
Json with_nulls(Json item, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) value_at(item, {key});
  return item;
}

Json actor_page(JsonView actor, const JsonArray& nodes) {
  const JsonObject address{
      {"nodeId", actor["node_id"].text()},
      {"ipAddress", item_in(nodes, "node_id", actor["node_id"].text())["node_ip"].text()},
      {"workerId", ""}};
  return JsonObject{{"actorId", actor["actor_id"].text()},
                    {"actorClass", actor["class_name"].text()},
                    {"name", actor["name"].text()},
                    {"jobId", actor["job_id"].text()},
                    {"state", actor["state"].text()},
                    {"pid", actor["pid"].integer().value_or(0)},
                    {"numRestarts", actor["num_restarts"].json()},
                    {"exitDetail", actor["error_message"].text_or("-")},
                    {"requiredResources", actor["required_resources"].members()},
                    {"placementGroupId", ""},
                    {"address", address}};
}

JsonObject actor_pages(const SavedState& state, const std::string& node_id) {
  JsonObject pages;
  for (const JsonView actor : state.actors) {
    if (node_id.empty() || actor["node_id"].text() == node_id)
      pages[actor["actor_id"].text()] = actor_page(actor, state.nodes);
  }
  return pages;
}

Json node_page(JsonView node) {
  const JsonObject raylet{{"nodeId", node["node_id"].text()},
                          {"state", node["state"].text()},
                          {"stateMessage", node["state_message"].text()},
                          {"isHeadNode", node["is_head_node"].is_true()},
                          {"labels", node["labels"].members()},
                          {"resourcesTotal", node["resources_total"].members()},
                          {"startTimeMs", node["start_time_ms"].json()}};
  return JsonObject{{"hostname", node["logs"].text_or(node["node_ip"].text())},
                    {"ip", node["node_ip"].text()},
                    {"raylet", raylet},
                    {"bootTime", node["start_time_ms"].number().value_or(0) / 1000},
                    {"networkSpeed", JsonArray{0, 0}},
                    {"loadAvg", JsonArray()},
                    {"cmdline", JsonArray()},
                    {"gpus", JsonArray()},
                    {"workers", JsonArray()}};
}

JsonArray filtered_tasks(const JsonArray& tasks, const net::Target& target) {
  const std::string key = target.parameter("filter_keys");
  JsonArray found;
  for (const JsonView task : tasks) {
    if (key.empty() || task[key].text() == target.parameter("filter_values"))
      found.push_back(
          with_nulls(task.json(), {"actor_id", "error_type", "error_message", "worker_id", "worker_pid",
                                   "node_id", "task_log_info", "placement_group_id"}));
  }
  // A task's own page shows its last attempt.
  if (key == "task_id")
    std::ranges::stable_sort(found, std::greater(),
                             [](JsonView task) { return task["attempt_number"].integer(); });
  return found;
}

Json state_api_reply(size_t count, int64_t left_out, Json result) {
  return as_dashboard_reply({{"result", JsonObject{{"total", static_cast<int64_t>(count) + left_out},
                                                   {"num_after_truncation", count},
                                                   {"num_filtered", count},
                                                   {"partial_failure_warning", ""},
                                                   {"result", std::move(result)}}}});
}

/// By function. The pages ask for the same as a list, by lineage, which is given without its nesting.
Json task_summary(const JsonArray& tasks, bool is_list) {
  Json groups = JsonObject();
  for (const JsonView task : tasks) {
    const std::string name = task["func_or_class_name"].text();
    Json& group = value_at(groups, {name});
    merge_patch(group,
                JsonObject{{"name", name}, {"key", name}, {"type", "GROUP"}, {"children", JsonArray()}});
    Json& count = value_at(group, {"state_counts", task["state"].text()});
    count = JsonView(count).integer().value_or(0) + 1;
  }
  JsonArray list;
  for (const auto& group : groups.get_object()) list.push_back(group.value());
  Json summary;
  value_at(summary, {"node_id_to_summary", "cluster", "summary"}) =
      is_list ? Json(std::move(list)) : std::move(groups);
  return summary;
}

std::optional<Json> answer_on_jobs(const JsonArray& jobs, const std::string& id) {
  const auto page = [](JsonView job) {
    return with_nulls(job.json(), {"job_id", "submission_id", "end_time", "driver_info", "driver_node_id",
                                   "runtime_env", "metadata", "message"});
  };
  JsonArray all;
  for (const JsonView job : jobs) {
    if (!id.empty() && (job["job_id"].text() == id || job["submission_id"].text() == id)) return page(job);
    all.push_back(page(job));
  }
  return id.empty() ? std::optional<Json>(std::move(all)) : std::nullopt;
}

std::optional<Json> answer_on_nodes(const SavedState& state, const std::string& id) {
  JsonArray all;
  std::ranges::transform(state.nodes, std::back_inserter(all), node_page);
  if (id.empty())
    return as_dashboard_reply({{"summary", std::move(all)}, {"nodeLogicalResources", JsonObject()}});
  const JsonView node = item_in(state.nodes, "node_id", id);
  if (!node.exists()) return std::nullopt;
  Json page = node_page(node);
  value_at(page, {"actors"}) = actor_pages(state, id);
  return as_dashboard_reply({{"detail", std::move(page)}});
}

}  // namespace

JsonView item_in(const JsonArray& list, std::string_view key, std::string_view wanted) {
  const auto* found = std::ranges::find_if(list, [&](JsonView item) { return item[key].text() == wanted; });
  return found == list.end() ? JsonView() : JsonView(*found);
}

Json as_dashboard_reply(JsonObject data) {
  return JsonObject{{"result", true}, {"msg", ""}, {"data", std::move(data)}};
}

void SavedState::add(std::string_view file, JsonView list) {
  const JsonArray& items = list["items"].items();
  for (const auto& [name, kept] :
       {std::pair("jobs.json", &jobs), std::pair("nodes.json", &nodes), std::pair("actors.json", &actors)}) {
    if (file == name) kept->insert(kept->end(), items.begin(), items.end());
  }
  if (!file.ends_with("tasks.json")) return;
  // Failed tasks are kept apart too, in case they are not among the first of all tasks.
  const auto key_of = [](JsonView task) {
    return std::pair(task["task_id"].text(), task["attempt_number"].integer());
  };
  std::set<decltype(key_of(list))> known;
  for (const JsonView task : tasks) known.insert(key_of(task));
  std::ranges::copy_if(items, std::back_inserter(tasks),
                       [&](JsonView task) { return !known.contains(key_of(task)); });
  if (file == "tasks.json")
    tasks_left_out += std::max<int64_t>(0, list["total"].integer().value_or(0) - std::ssize(items));
}

std::optional<Json> SavedState::answer(const net::Target& target) const {
  const auto segment = [&](size_t place) {
    return place < target.segments.size() ? target.segments[place] : "";
  };
  const std::string path = join(target.segments, "/");
  if (target.starts_with({"api", "jobs"}) && target.segments.size() <= 3)
    return answer_on_jobs(jobs, segment(2));
  if (target.starts_with({"nodes"})) return answer_on_nodes(*this, segment(1));
  if (path == "logical/actors") return as_dashboard_reply({{"actors", actor_pages(*this, "")}});
  if (const JsonView actor = item_in(actors, "actor_id", segment(2));
      target.starts_with({"logical", "actors"}) && actor.exists())
    return as_dashboard_reply({{"detail", actor_page(actor, nodes)}});
  if (path == "api/v0/placement_groups") return state_api_reply(0, 0, JsonArray());
  if (path != "api/v0/tasks" && path != "api/v0/tasks/summarize") return std::nullopt;
  JsonArray found = filtered_tasks(tasks, target);
  const size_t count = found.size();
  if (path == "api/v0/tasks") return state_api_reply(count, tasks_left_out, std::move(found));
  return state_api_reply(count, tasks_left_out,
                         task_summary(found, target.parameter("summary_by") == "lineage"));
}

}  // namespace helio::console
