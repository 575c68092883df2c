#include <fmt/format.h>

#include "preview/forecast.h"

namespace helio::preview {
namespace {

std::string shown(const Json& value) {
  constexpr size_t kMaxValueBytes = 200;
  return abbreviate(to_json_text(value), kMaxValueBytes);
}

std::string describe(const FieldChange& change) {
  if (change.from.is_null()) return fmt::format("+ {}: {}", change.path, shown(change.to));
  if (change.to.is_null()) return fmt::format("- {}: {}", change.path, shown(change.from));
  return fmt::format("~ {}: {} -> {}", change.path, shown(change.from), shown(change.to));
}

std::string some_of(const Strings& names) {
  constexpr ptrdiff_t kMostNames = 5;
  if (std::ssize(names) <= kMostNames) return join(names, ", ");
  return fmt::format("{} and {} more", join({names.begin(), names.begin() + kMostNames}, ", "),
                     std::ssize(names) - kMostNames);
}

Strings effects_of(const Forecast& forecast) {
  Strings lines;
  if (forecast.starts_second_cluster)
    lines.emplace_back("A second cluster starts, and takes the requests before the first one goes");
  if (!forecast.restarted.empty())
    lines.push_back(fmt::format("Restarts {}: {}", counted(std::ssize(forecast.restarted), "Pod"),
                                some_of(forecast.restarted)));
  if (!forecast.removed.empty())
    lines.push_back(fmt::format("Removes {}: {}", counted(std::ssize(forecast.removed), "Pod"),
                                some_of(forecast.removed)));
  if (forecast.added > 0) lines.push_back("Adds " + counted(forecast.added, "Pod"));
  if (forecast.restarted.empty() && !forecast.is_new) lines.emplace_back("No Pod restarts");
  if (forecast.loses_work) lines.emplace_back("The head is lost, and with it all work on the cluster");
  if (forecast.extra_gpus > 0)
    lines.push_back(fmt::format("Needs {}{}", counted(forecast.extra_gpus, "more GPU"),
                                forecast.gpu_change == forecast.extra_gpus ? "" : " while it is under way"));
  if (forecast.gpu_change < 0) lines.push_back("Frees " + counted(-forecast.gpu_change, "GPU"));
  return lines;
}

}  // namespace

Json Forecast::to_json() const {
  JsonArray fields;
  for (const FieldChange& change : changes)
    fields.emplace_back(JsonObject{{"path", change.path}, {"from", change.from}, {"to", change.to}});
  return JsonObject{{"kind", ref.kind},
                    {"namespace", ref.ns},
                    {"name", ref.name},
                    {"isNew", is_new},
                    {"changes", fields},
                    {"defaults", helio::to_json(defaults)},
                    {"podsRestarted", helio::to_json(restarted)},
                    {"podsRemoved", helio::to_json(removed)},
                    {"podsAdded", added},
                    {"headLost", loses_head},
                    {"workLost", loses_work},
                    {"secondCluster", starts_second_cluster},
                    {"extraGpus", extra_gpus},
                    {"gpuChange", gpu_change},
                    {"notes", helio::to_json(notes)}};
}

std::string Forecast::text() const {
  std::string text =
      printable(fmt::format("{} {}/{}{}", ref.kind, ref.ns, ref.name, is_new ? " is new" : "")) + "\n";
  const auto add = [&](const std::string& line) { text += "  " + printable(line) + "\n"; };
  for (const FieldChange& change : changes) add(describe(change));
  for (const auto& [key, value] : defaults)
    add(fmt::format("The namespace's default for {} applies: {}", key, value));
  for (const std::string& line : effects_of(*this)) add(line);
  for (const std::string& line : notes) add(line);
  return text;
}

}  // namespace helio::preview
