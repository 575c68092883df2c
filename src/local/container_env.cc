#include "local/container_env.h"

#include <cmath>

#include <fmt/core.h>

#include "base/encoding.h"
#include "base/quantity.h"

namespace helio::local {
namespace {

std::optional<StringMap> data_of(const std::vector<Json>& objects, std::string_view kind,
                                 const std::string& name) {
  for (const JsonView object : objects) {
    if (object["kind"].text() != kind || object["metadata"]["name"].text() != name) continue;
    StringMap data = object["stringData"].text_map();
    for (const auto& [key, text] : object["data"].text_map()) {
      data.emplace(key, kind == "Secret" ? from_base64(text).value_or("") : text);
    }
    return data;
  }
  return std::nullopt;
}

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

std::optional<std::string> resource_value(JsonView reference, const model::GroupSpec& group) {
  const Strings path = split(reference["resource"].text(), '.');
  if (path.size() != 2) return std::nullopt;
  const auto amount = Quantity::from(group.ray_container()["resources"][path[0]][path[1]]);
  const auto divisor = Quantity::from(reference["divisor"]);
  if (!amount) return std::nullopt;
  return fmt::format(
      "{:.0f}", std::ceil(amount->to_double() / (divisor && !divisor->is_zero() ? divisor->to_double() : 1)));
}

std::optional<std::string> referenced_value(JsonView source, const model::GroupSpec& group,
                                            const NodeIdentity& node, const std::vector<Json>& objects) {
  if (source["fieldRef"].exists()) return field_value(source["fieldRef"]["fieldPath"].text(), group, node);
  if (source["resourceFieldRef"].exists()) return resource_value(source["resourceFieldRef"], group);
  const bool is_secret = source["secretKeyRef"].exists();
  const JsonView reference = source[is_secret ? "secretKeyRef" : "configMapKeyRef"];
  const auto data = data_of(objects, is_secret ? "Secret" : "ConfigMap", reference["name"].text());
  if (!data || !data->contains(reference["key"].text())) return std::nullopt;
  return lookup(*data, reference["key"].text());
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
    const auto data = data_of(objects, is_secret ? "Secret" : "ConfigMap", name);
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
      variables[name] = expand_references(entry["value"].text(), variables);
    } else if (const auto value = referenced_value(entry["valueFrom"], group, node, objects)) {
      variables[name] = *value;
    } else {
      problems.warn("ignored-field", group.ray_container_path() / "env" / i,
                    fmt::format("the source of {} is not in this file", name), "export it before the run");
    }
  }
  return variables;
}

std::string expand_references(std::string_view text, const StringMap& variables) {
  std::string expanded;
  while (!text.empty()) {
    const size_t close = text.starts_with("$(") ? text.find(')') : std::string_view::npos;
    size_t used = 1;
    if (close != std::string_view::npos) {
      used = close + 1;
      const auto known = variables.find(text.substr(2, close - 2));
      expanded += known != variables.end() ? std::string_view(known->second) : text.substr(0, used);
    } else {
      if (text.starts_with("$$")) used = 2;
      expanded += text.front();
    }
    text.remove_prefix(used);
  }
  return expanded;
}

}  // namespace helio::local
