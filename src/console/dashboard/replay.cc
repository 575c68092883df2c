#include "console/dashboard/replay.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>

#include "console/dashboard/dashboards.h"
#include "console/dashboard/saved_state.h"
#include "console/logs/routes.h"
#include "console/logs/shelf.h"
#include "history/copy/dashboard_pages.h"
#include "history/copy/log_kinds.h"
#include "remote/objects.h"

namespace helio::console {
namespace {

constexpr size_t kMaxReplayedLogBytes = size_t{16} << 20U;
constexpr size_t kMostSessions = 4;

/// A head that restarts begins another session. The last few are shown as one.
Task<SavedState> load_state(const FoundRun& cluster, const Strings& wanted) {
  const std::vector<store::Entry> files =
      co_await cluster.catalog->files().list(cluster.record.folder() + "ray/");
  SavedState state;
  std::set<std::string> sessions;
  for (const store::Entry& file : std::views::reverse(files)) {
    const auto [session, name] = cut_at('/', file.key);
    sessions.insert(session);
    if (sessions.size() > kMostSessions || std::ranges::count(wanted, name) == 0) continue;
    const Json list =
        co_await cluster.catalog->read_json(cluster.record.scope, cluster.record.id, "ray/" + file.key);
    state.add(name, list);
  }
  co_return state;
}

Strings files_needed_for(const net::Target& target) {
  if (target.starts_with({"api", "jobs"})) return {"jobs.json"};
  if (target.starts_with({"api", "v0", "tasks"})) return {"tasks.json", history::kFailedTasksFile};
  if (!target.parameter("task_id").empty()) return {"nodes.json", "tasks.json", history::kFailedTasksFile};
  const bool is_replayed = target.starts_with({"nodes"}) || target.starts_with({"logical"}) ||
                           target.starts_with({"api", "v0", "logs"});
  return is_replayed ? Strings{"nodes.json", "actors.json"} : Strings();
}

Task<std::vector<history::StoredLog>> logs_of_node(const FoundRun& cluster, JsonView node) {
  std::vector<history::StoredLog> logs;
  const std::string name =
      cluster.record.scope == history::kLocalScope ? history::kLocalNode : node["logs"].text();
  if (!name.empty()) co_await history::add_logs(*cluster.catalog, cluster.record.folder(), name, logs);
  co_return logs;
}

Task<Json> list_node_logs(const FoundRun& cluster, const SavedState& state, const net::Target& target) {
  const bool has_id = !target.parameter("node_id").empty();
  const char* key = has_id ? "node_id" : "node_ip";
  const std::vector<history::StoredLog> logs =
      co_await logs_of_node(cluster, item_in(state.nodes, key, target.parameter(key)));
  const std::string glob = target.parameter("glob").empty() ? "*" : abbreviate(target.parameter("glob"), 300);
  std::set<std::string> names;
  for (const history::StoredLog& log : logs) {
    // A file in a folder shows as that folder, to the depth of the pattern.
    size_t end = 0;
    for (ptrdiff_t depth = std::ranges::count(glob, '/'); depth >= 0 && end != std::string::npos; --depth)
      end = log.file.find('/', end + 1);
    const std::string name = log.file.substr(0, end);
    if (::fnmatch(glob.c_str(), name.c_str(), FNM_PATHNAME) == 0)
      names.insert(printable(name) + (end == std::string::npos ? "" : "/"));
  }
  co_return as_dashboard_reply({{"result", JsonObject{{"internal", texts_json(names)}}}});
}

/// A job's output is kept with the job's own run.
Task<std::vector<history::StoredLog>> driver_logs(const FoundRun& cluster, std::string submission_id) {
  const history::Query query{.ns = cluster.record.ns(), .limit = 2000, .cluster = cluster.record.id};
  const std::vector<history::Record> jobs = co_await cluster.catalog->find(query);
  const auto job = std::ranges::find(jobs, submission_id, &history::Record::submission_id);
  std::vector<history::StoredLog> logs;
  if (job != jobs.end())
    co_await history::add_logs(*cluster.catalog, job->folder(), history::kDriverLogs, logs);
  co_return logs;
}

Task<LogText> find_log(const FoundRun& cluster, const SavedState& state, const net::Target& target) {
  LogText text{files_of(cluster.catalog), {}};
  const std::string name = target.parameter("filename");
  if (history::kind_of(name) == history::LogKind::kDriver) {
    text.parts = co_await driver_logs(cluster, history::job_of(name));
    co_return text;
  }
  JsonView writer = item_in(state.tasks, "task_id", target.parameter("task_id"));
  if (!writer.exists()) writer = item_in(state.actors, "actor_id", target.parameter("actor_id"));
  text.parts = co_await logs_of_node(
      cluster, item_in(state.nodes, "node_id", writer["node_id"].text_or(target.parameter("node_id"))));
  const std::string pid =
      std::to_string(writer["pid"].integer().value_or(writer["worker_pid"].integer().value_or(0)));
  std::erase_if(text.parts, [&](const history::StoredLog& log) {
    if (!writer.exists()) return log.file != name;
    return history::kind_of(log.file) != history::LogKind::kWorker || history::pid_of(log.file) != pid ||
           !log.file.ends_with("." + target.parameter("suffix"));
  });
  co_return text;
}

/// The end of a log, or the part that one task has written.
Task<std::string> log_excerpt(const LogText& text, JsonView task, const std::string& suffix) {
  std::string kept;
  bool is_whole = true;
  LogCursor cursor(text);
  for (bool has_more = true; has_more;) {
    std::string piece;
    has_more = co_await cursor.read_some(piece);
    kept += piece;
    if (kept.size() <= kMaxReplayedLogBytes) continue;
    kept.erase(0, kept.size() - (kMaxReplayedLogBytes / 2));
    is_whole = false;
  }
  const JsonView info = task["task_log_info"];
  const auto start = static_cast<size_t>(info["std" + suffix + "_start"].integer().value_or(0));
  const auto end = static_cast<size_t>(info["std" + suffix + "_end"].integer().value_or(std::ssize(kept)));
  // Masking a secret or cutting the log moves what follows, and then the worker's whole log is shown.
  if (is_whole && start <= std::min(end, kept.size()) && !contains(kept, "***") &&
      !contains(kept, "[helio: "))
    kept = kept.substr(start, end - start);
  co_return kept;
}

/// Ray's pages ask for logs without their colours.
std::string without_colors(std::string_view text) {
  std::string plain;
  for (size_t escape = text.find("\x1b["); escape != std::string_view::npos; escape = text.find("\x1b[")) {
    plain += text.substr(0, escape);
    text.remove_prefix(std::min(text.find_first_not_of("0123456789;", escape + 2), text.size() - 1) + 1);
  }
  return plain += text;
}

Task<> send_page_file(net::ServerRequest& incoming, const FoundRun& cluster,
                      const history::StoredPackage& page) {
  static const StringMap types = {
      {".js", "text/javascript"}, {".css", "text/css"}, {".svg", "image/svg+xml"}};
  std::optional<std::string> bytes =
      co_await cluster.catalog->files().read(history::page_key(cluster.record.scope, page.hash));
  if (!bytes) throw remote::NotFound("the history no longer has the dashboard's {}", page.name);
  net::Response response{
      200, {{"Content-Type", lookup(types, os::Path(page.name).extension().string())}}, std::move(*bytes)};
  if (page.name == history::kIndexPage) response = sandboxed_index(response.body);
  co_await incoming.reply(response);
}

}  // namespace

Task<FoundRun> find_replayed_cluster(Viewer& viewer, std::string ns, std::string id) {
  const history::Query query{.ns = std::move(ns), .name = std::move(id)};
  FoundRun run = co_await find_run(viewer, query);
  std::optional<history::Record> cluster = co_await last_cluster_of(run);
  if (!cluster || cluster->pages.empty()) throw remote::NotFound("the history has no dashboard of this run");
  run.record = std::move(*cluster);
  co_return run;
}

Task<> replay(net::ServerRequest& incoming, const net::Target& target, const FoundRun& cluster) {
  const std::string path = target.segments == Strings(1) ? history::kIndexPage : join(target.segments, "/");
  const auto page = std::ranges::find(cluster.record.pages, path, &history::StoredPackage::name);
  if (page != cluster.record.pages.end()) co_return co_await send_page_file(incoming, cluster, *page);
  const Strings needed = files_needed_for(target);
  const SavedState state = co_await load_state(cluster, needed);
  if (path == "api/v0/logs/file") {
    const LogText text = co_await find_log(cluster, state, target);
    const JsonView task = item_in(state.tasks, "task_id", target.parameter("task_id"));
    net::Response response{200, {{"Content-Type", "text/plain; charset=utf-8"}}};
    if (target.parameter("lines") == "-1" && !task.exists())
      co_return co_await send_log(incoming, response, text);
    const std::string excerpt = co_await log_excerpt(text, task, target.parameter("suffix"));
    response.body = text.parts.empty() ? "The history has nothing of this log.\n" : without_colors(excerpt);
    co_return co_await incoming.reply(response);
  }
  std::optional<Json> answer = state.answer(target);
  if (path == "api/v0/logs") answer = co_await list_node_logs(cluster, state, target);
  if (!answer) throw remote::NotFound("the history has not recorded this");
  co_await reply_with_json(incoming, *answer);
}

}  // namespace helio::console
