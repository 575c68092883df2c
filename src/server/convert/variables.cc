#include "server/convert/variables.h"

#include <algorithm>
#include <array>

#include "server/convert/checks.h"
#include "server/convert/messages.h"

namespace helio::server {
namespace {

using From = proto::EnvValueFrom;

/// The Kubernetes field names for one kind of `valueFrom` source.
struct Selector {
  const char* name;
  const char* holder_field;
  const char* key_field;
};

/// Indexed by the value of the EnvValueFrom::Source enum.
constexpr std::array kSelectors = {
    Selector{"configMapKeyRef", "name", "key"}, Selector{"secretKeyRef", "name", "key"},
    Selector{"resourceFieldRef", "containerName", "resource"}, Selector{"fieldRef", "", "fieldPath"}};

}  // namespace

Variable Variable::from(JsonView entry) {
  for (size_t i = 0; i < kSelectors.size(); ++i) {
    const Selector& selector = kSelectors[i];
    if (const JsonView found = entry["valueFrom"][selector.name]; found.exists())
      return {entry["name"].text(), found[selector.key_field].text(), static_cast<From::Source>(i),
              found[selector.holder_field].text()};
  }
  return {entry["name"].text(), entry["value"].text()};
}

Json Variable::entry() const {
  Json json = JsonObject{{"name", name}};
  if (!source) {
    set_if_any(json, {"value"}, Json(text));
    return json;
  }
  const Selector& selector = kSelectors.at(static_cast<size_t>(*source));
  Json& reference = value_at(json, {"valueFrom", selector.name});
  value_at(reference, {selector.key_field}) = text;
  if (source != From::FIELD) set_if_any(reference, {selector.holder_field}, Json(holder));
  // KubeRay's API server writes this. Without it, updating a RayService made there would replace its cluster.
  if (source == From::RESOURCEFIELD) value_at(reference, {"divisor"}) = "0";
  return json;
}

void Variable::add_to(proto::EnvironmentVariables& message) const {
  if (!source) {
    (*message.mutable_values())[name] = text;
    return;
  }
  From& from = (*message.mutable_valuesfrom())[name];
  from.set_source(*source);
  from.set_name(holder);
  from.set_key(text);
}

Variables variables_in(const proto::EnvironmentVariables& message, const FieldPath& path) {
  Variables variables;
  for (const auto& [name, from] : message.valuesfrom()) {
    if (message.values().contains(name)) refuse(path / "valuesFrom" / name, "it is in values too");
    if (from.source() == From::CONFIGMAP || from.source() == From::SECRET)
      require(from.name(), path / "valuesFrom" / name / "name");
    variables.push_back({name, from.key(), from.source(), from.name()});
  }
  std::ranges::sort(variables, {}, &Variable::name);
  for (const auto& [name, value] : sorted(message.values())) variables.push_back({name, value});
  for (const Variable& variable : variables) {
    if (variable.name.empty() || contains(variable.name, "="))
      refuse(path, fmt::format("{:?} cannot be the name of a variable", variable.name));
  }
  return variables;
}

Variables overlaid(Variables earlier, const Variables& later) {
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < earlier.size(); ++i) places[earlier[i].name] = i;
  for (const Variable& variable : later) {
    if (const auto place = places.find(variable.name); place != places.end()) {
      earlier[place->second] = variable;
    } else {
      earlier.push_back(variable);
    }
  }
  return earlier;
}

JsonArray env_of(const Variables& variables) {
  JsonArray env;
  for (const Variable& variable : variables) env.push_back(variable.entry());
  return env;
}

}  // namespace helio::server
