#include "inspect/group_rules.h"

#include <algorithm>

#include <fmt/format.h>

#include "inspect/checks.h"
#include "layout/start_flags.h"
#include "model/cluster/sizing.h"

namespace helio::inspect {
namespace {

bool is_map_of_numbers(std::string_view word) {
  const std::optional<JsonObject> map = layout::parse_resources_flag(word);
  return map && std::ranges::all_of(*map, [](const auto& one) { return one.value().is_number(); });
}

/// Checks `rayStartParams`, allowing for the shell that unquotes and expands them before Ray sees them.
void check_start_params(const model::ClusterSpec& spec, const model::GroupSpec& group, Problems& problems) {
  for (const auto& [name, value] : group.ray_start_params) {
    const FieldPath path = group.path / "rayStartParams" / name;
    if (value.find_first_of("$`") != std::string::npos) continue;
    const std::string fix = fmt::format("write it as '{}'", to_json_text(Json(trim(value))));
    if (name == "resources" && spec.autoscaling && layout::is_bare_json(value)) {
      problems.error(path, "needs a second pair of quotes for Ray's autoscaler", fix);
    } else if (layout::is_bare_json(value)) {
      problems.warn("start-params", path,
                    "needs a second pair of quotes under KubeRay, where Ray would not start", fix);
    } else if (name == "resources" && !is_map_of_numbers(value)) {
      problems.error(path, "is not a JSON object of numbers", R"(write it as '"{\"a\": 1}"')");
    } else if (is_one_of(name, {"num-cpus", "num-gpus", "memory", "object-store-memory", "port",
                                "dashboard-port"}) &&
               !parse_integer(trim(replace_all(replace_all(value, "\"", ""), "'", "")))) {
      problems.error(path, fmt::format("is {:?}, but ray start takes only a whole number here", value));
    }
  }
}

void check_units(const model::GroupSpec& group, Problems& problems) {
  for (const char* side : {"requests", "limits"}) {
    for (const char* name : {"memory", "ephemeral-storage"}) {
      const JsonView amount = group.ray_container()["resources"][side][name];
      const std::string text = amount.json().is_number() ? to_json_text(amount.json()) : amount.text();
      if (std::string fix = model::fix_for_missing_unit(text); !fix.empty())
        problems.error(group.ray_container_path() / "resources" / side / name, text + " is in bytes",
                       std::move(fix));
    }
  }
}

}  // namespace

Problems check_groups(const model::ClusterSpec& spec) {
  Problems problems;
  for (const model::GroupSpec* group : spec.groups()) {
    check_start_params(spec, *group, problems);
    problems.file_under("start-params");
    check_units(*group, problems);
    problems.file_under("wrong-value");
    Json pod_template = group->pod_template;
    // Fill in a missing image, because a separate rule reports that.
    Json& ray = array_at(pod_template, {"spec", "containers"}).at(0);
    if (JsonView(ray)["image"].text().empty()) value_at(ray, {"image"}) = "ray";
    check_pod_template(pod_template, group->path / "template", problems);
    problems.file_under("pod");
  }
  return problems;
}

}  // namespace helio::inspect
