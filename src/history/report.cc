#include "history/report.h"

#include <fmt/format.h>

#include "inspect/causes.h"

namespace helio::history {
namespace {

constexpr size_t kMaxDetailBytes = 160;

}  // namespace

std::vector<Strings> timeline_rows(const Record& run, size_t most) {
  std::vector<Strings> rows;
  rows.reserve(run.timeline.size());
  for (const Moment& moment : run.timeline)
    rows.push_back(
        {format_time(moment.at), moment.event,
         abbreviate(
             moment.subject + (moment.subject.empty() || moment.detail.empty() ? "" : ": ") + moment.detail,
             kMaxDetailBytes)});
  if (rows.size() <= most) return rows;
  const size_t cut = rows.size() - most;
  const auto middle = rows.begin() + static_cast<ptrdiff_t>(most / 2);
  rows.insert(rows.erase(middle, middle + static_cast<ptrdiff_t>(cut)),
              Strings{"...", fmt::format("{} more", cut), ""});
  return rows;
}

Task<Strings> gaps_of(Catalog& catalog, const Record& run) {
  Strings gaps = run.gaps;
  for (const std::string& id : run.clusters) {
    const std::optional<Record> cluster = co_await catalog.load(run.scope, id);
    if (cluster) gaps.insert(gaps.end(), cluster->gaps.begin(), cluster->gaps.end());
  }
  co_return gaps;
}

Task<Json> recorded_report(Catalog& catalog, Record run) {
  constexpr size_t kMostMoments = 14;
  constexpr size_t kMostTasks = 6;
  Json report = JsonObject{{"kind", run.kind},
                           {"namespace", run.ns()},
                           {"name", run.name},
                           {"run", run.id},
                           {"outlook", "well"},
                           {"reason", "Running"},
                           {"cause", "It is still going"},
                           {"nextStep", ""}};
  if (run.scope == kLocalScope) object_at(report, {}).erase("namespace");
  copy_members(run.diagnosis, {"outlook", "reason", "cause", "nextStep", "details"}, report);
  if (run.exit_code) value_at(report, {"exitCode"}) = *run.exit_code;
  const auto add = [&](const std::string& title, const Strings& row) {
    array_at(report, {"details", title}).emplace_back(to_json(row));
  };
  const Json tasks = co_await catalog.read_json(run.scope, run.id, kFailedTasksFile);
  const JsonArray& failed = JsonView(tasks)["items"].items();
  for (size_t i = 0; i < std::min(failed.size(), kMostTasks); ++i) {
    const JsonView task = failed[i];
    add(failed.size() > kMostTasks ? fmt::format("Failed tasks ({} of {})", kMostTasks,
                                                 JsonView(tasks)["total"].integer().value_or(0))
                                   : "Failed tasks",
        {task["name"].text(),
         abbreviate(inspect::gist(task["error_message"].text_or(task["error_type"].text())),
                    kMaxDetailBytes)});
  }
  for (const Strings& row : timeline_rows(run, kMostMoments)) add("Timeline of " + run.id, row);
  const Strings gaps = co_await gaps_of(catalog, run);
  for (const std::string& gap : gaps) add("Not in the history", Strings(1, gap));
  co_return report;
}

}  // namespace helio::history
