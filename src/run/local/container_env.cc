#include "run/local/container_env.h"

#include <fmt/format.h>

#include "layout/references.h"

namespace helio::run::local {
namespace {

std::optional<std::string> field_value(const std::string& path, const model::GroupSpec& group,
                                       const NodeIdentity& node) {
  StringMap fields = {{"metadata.name", node.name},
                      {"metadata.namespace", node.ns},
                      {"metadata.labels['ray.io/cluster']", node.cluster},
                      {"metadata.labels['ray.io/group']", group.name},
                      {"metadata.labels['ray.io/node-type']", group.is_head ? "head" : "worker"},
                      {"spec.nodeName", "localhost"},
                      {"status.hostIP", "127.0.0.1"},
                      {"status.podIP", "127.0.0.1"}};
  for (const auto& [key, value] : group.labels)
    fields.emplace(fmt::format("metadata.labels['{}']", key), value);
  for (const std::string_view map : {"labels", "annotations"}) {
    for (const auto& [key, value] : JsonView(group.pod_template)["metadata"][map].text_map()) {
      fields.emplace(fmt::format("metadata.{}['{}']", map, key), value);
    }
  }
  return fields.contains(path) ? std::optional(fields[path]) : std::nullopt;
}

std::optional<std::string> referenced_value(JsonView source, const model::GroupSpec& group,
                                            const NodeIdentity& node, const std::vector<Json>& objects) {
  if (source["fieldRef"].exists()) return field_value(source["fieldRef"]["fieldPath"].text(), group, node);
  return layout::stored_value(source, group, objects);
}

}  // namespace

StringMap container_env(const model::GroupSpec& group, const NodeIdentity& node,
                        const std::vector<Json>& objects, Problems& problems) {
  StringMap variables;
  const JsonView container = group.ray_container();
  for (size_t i = 0; i < container["envFrom"].items().size(); ++i) {
    const JsonView source = container["envFrom"][i];
    const bool is_secret = source["secretRef"].exists();
    const std::string name = source[is_secret ? "secretRef" : "configMapRef"]["name"].text();
    const auto data = layout::data_of(objects, is_secret ? "Secret" : "ConfigMap", name);
    if (!data) {
      problems.warn("ignored-field", group.ray_container_path() / "envFrom" / i,
                    fmt::format("{} is not in this file", name), "export its variables before the run");
    }
    for (const auto& [key, value] : data.value_or(StringMap()))
      variables[source["prefix"].text() + key] = value;
  }
  for (size_t i = 0; i < container["env"].items().size(); ++i) {
    const JsonView entry = container["env"][i];
    const std::string name = entry["name"].text();
    if (!entry["valueFrom"].exists()) {
      variables[name] = layout::expand_references(entry["value"].text(), variables);
    } else if (const auto value = referenced_value(entry["valueFrom"], group, node, objects)) {
      variables[name] = *value;
    } else {
      problems.warn("ignored-field", group.ray_container_path() / "env" / i,
                    fmt::format("the source of {} is not in this file", name), "export it before the run");
    }
  }
  return variables;
}

}  // namespace helio::run::local
