#include "inspect/report.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "inspect/capacity.h"
#include "inspect/causes.h"
#include "inspect/diagnosis.h"
#include "inspect/listing.h"
#include "model/defaults.h"
#include "model/service/status.h"
#include "render/labels.h"

namespace helio::inspect {
namespace {

constexpr size_t kMostRows = 6;
constexpr size_t kMaxReportCellBytes = 160;

struct Section {
  std::string title;
  std::vector<Strings> rows;
};

std::string cell(const std::string& text) {
  return abbreviate(replace_all(text, "\n", " "), kMaxReportCellBytes);
}

Section cut(std::string title, std::vector<Strings> rows) {
  if (rows.size() > kMostRows) {
    title += fmt::format(" ({} of {})", kMostRows, rows.size());
    rows.resize(kMostRows);
  }
  return {std::move(title), std::move(rows)};
}

Section status_section(const Evidence& evidence) {
  const JsonView status = JsonView(evidence.object)["status"];
  std::vector<Strings> rows;
  if (status["jobDeploymentStatus"].exists())
    rows.push_back({"Phase", status["jobDeploymentStatus"].text(), status["reason"].text()});
  for (const JsonView condition : status["conditions"].items()) {
    if (condition["status"].text() == "True" || condition["type"].text() == model::kReady)
      rows.push_back({condition["type"].text(), condition["status"].text(), condition["reason"].text()});
  }
  if (const std::string name = cluster_name_of(evidence.object);
      !name.empty() && evidence.cluster != evidence.object)
    rows.push_back({"RayCluster", name,
                    evidence.cluster.is_null()
                        ? "does not exist"
                        : cluster_state(model::ClusterStatus::from(JsonView(evidence.cluster)["status"]))});
  return cut("Status", std::move(rows));
}

/// Pods of one group that are in one state share a row.
Section pod_section(const Evidence& evidence) {
  std::map<std::tuple<bool, std::string, std::string>, std::vector<JsonView>> alike;
  for (const JsonView pod : evidence.pods) {
    const std::string state = pod_state(pod);
    alike[{state == "Ready", pod["metadata"]["labels"][render::label::kGroup].text_or("submitter"), state}]
        .push_back(pod);
  }
  std::vector<Strings> rows;
  for (const auto& [key, pods] : alike) {
    int64_t count = 0;
    int64_t restarts = 0;
    for (const JsonView pod : pods) {
      count += evidence.count_like(pod);
      restarts += evidence.restarts_like(pod);
    }
    const std::string names =
        pods.front()["metadata"]["name"].text() + (count > 1 ? fmt::format(" and {} more", count - 1) : "");
    rows.push_back(
        {std::get<1>(key), std::get<2>(key), names, restarts > 0 ? counted(restarts, "restart") : ""});
  }
  return cut("Pods", std::move(rows));
}

/// The newest warning event for each reason.
Section warning_section(const Evidence& evidence) {
  std::vector<JsonView> events(evidence.events.begin(), evidence.events.end());
  std::ranges::stable_sort(events, std::greater(), last_seen);
  std::set<std::string> reasons;
  std::vector<Strings> rows;
  for (const JsonView event : events) {
    // Skip startup probe failures, which are normal while a Pod starts.
    if (event["type"].text() != "Warning" || event["message"].text().starts_with("Startup probe") ||
        !reasons.insert(event["reason"].text()).second)
      continue;
    rows.push_back(
        {format_age(evidence.now - last_seen(event)) + " ago", event["reason"].text(),
         cell(fmt::format("{}: {}", event["involvedObject"]["name"].text(), event["message"].text()))});
  }
  return cut("Warnings", std::move(rows));
}

Section ray_section(const Evidence& evidence) {
  std::vector<Strings> rows;
  if (!evidence.ray) return {};
  const JsonView job = evidence.ray->job;
  if (!evidence.ray->error.empty()) rows.push_back({"No answer", cell(evidence.ray->error)});
  if (job.exists())
    rows.push_back({"Job " + job["submission_id"].text(),
                    cell(job["status"].text() + ": " + gist(job["message"].text()))});
  for (const auto& [name, application] : model::applications_in(evidence.ray->serve))
    rows.push_back({"Application " + name, application.state.status});
  const std::string& text = evidence.ray->cluster_status;
  Strings usage = split(text.substr(std::min(text.size(), text.find("Usage:"))), '\n');
  std::erase_if(usage, [](const std::string& line) {
    return std::isdigit(static_cast<unsigned char>(line.front())) == 0 || contains(line, "object_store");
  });
  for (std::string& line : usage) {
    // Ray prints a tenth as 0.09999999999999998.
    const auto [used, rest] = cut_at('/', line);
    if (const std::optional<double> amount = parse_real(used); amount && used.size() > 8)
      line = fmt::format("{:g}/{}", *amount, rest);
  }
  if (!usage.empty()) rows.push_back({"In use", cell(join(usage, ", "))});
  for (const std::string& demand : unmet_demands(evidence)) rows.push_back({"Waiting for", cell(demand)});
  return cut("Ray", std::move(rows));
}

}  // namespace

Json report(const Evidence& evidence) {
  constexpr std::array kOutlooks = {"well", "waiting", "stuck", "failed"};
  const Diagnosis diagnosis = diagnose(evidence);
  const ObjectRef ref = ObjectRef::of(evidence.object);
  Json json = JsonObject{{"kind", ref.kind},
                         {"namespace", ref.ns},
                         {"name", ref.name},
                         {"outlook", kOutlooks.at(static_cast<size_t>(diagnosis.outlook))},
                         {"reason", diagnosis.reason},
                         {"cause", diagnosis.cause},
                         {"nextStep", diagnosis.next_step}};
  Section defaults{"Defaults of the namespace", {}};
  for (const auto& [key, value] : model::defaults_in_effect(evidence.object))
    defaults.rows.push_back({key, cell(value)});
  Section gaps{"Could not be read", {}};
  for (const std::string& gap : evidence.gaps) gaps.rows.push_back({cell(gap)});
  for (const Section& section :
       {status_section(evidence), pod_section(evidence), cut("Fallback", stand_in_rows(evidence)), defaults,
        warning_section(evidence), ray_section(evidence), gaps}) {
    for (const Strings& row : section.rows)
      array_at(json, {"details", section.title}).emplace_back(to_json(row));
  }
  return json;
}

}  // namespace helio::inspect
