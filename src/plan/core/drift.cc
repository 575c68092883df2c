#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/core/owned_resources.h"

namespace helio::plan {
namespace {

/// Whether `live` equals `wanted`, ignoring fields that only `live` has.
bool is_within(const Json& wanted, const Json& live) {
  if (!wanted.is_object()) return wanted == live;
  return std::ranges::all_of(wanted.get_object(), [&](const auto& member) {
    return is_within(member.value(), JsonView(live)[member.key()].json());
  });
}

/// A Service's spec as an API server would complete it, given the node ports that it has handed out.
Json completed_service(Json spec, JsonView live) {
  const std::string type = JsonView(spec)["type"].text_or("ClusterIP");
  value_at(spec, {"type"}) = type;
  for (Json& port : array_at(spec, {"ports"})) {
    const JsonView view = port;
    const JsonView given = live["ports"].item_with("name", view["name"].text())["nodePort"];
    if (!view["protocol"].exists()) value_at(port, {"protocol"}) = "TCP";
    if (!view["targetPort"].exists() || view["targetPort"].integer() == 0)
      value_at(port, {"targetPort"}) = Json(view["port"].json());
    if (type != "ClusterIP" && !view["nodePort"].exists() && given.exists())
      value_at(port, {"nodePort"}) = given.json();
  }
  return spec;
}

void repair_service(JsonView wanted, JsonView live, Json& changes) {
  const Json spec = completed_service(wanted.json(), live);
  for (const auto& member : spec.get_object()) {
    const std::string_view key = member.key();
    const bool same = key == "ports"
                          ? std::ranges::is_permutation(member.value().get_array(), live[key].items())
                          : is_within(member.value(), live[key].json());
    if (!same && key != "publishNotReadyAddresses") value_at(changes, {"spec", key}) = member.value();
  }
  if (const bool publish = wanted["publishNotReadyAddresses"].is_true();
      publish != live["publishNotReadyAddresses"].is_true()) {
    value_at(changes, {"spec", "publishNotReadyAddresses"}) = publish;
  }
  for (const auto& member : live["selector"].members()) {
    if (!wanted["selector"][member.key()].exists())
      value_at(changes, {"spec", "selector", member.key()}) = nullptr;
  }
}

bool needs_new_address(JsonView wanted, JsonView live) {
  const std::string address = wanted["clusterIP"].text();
  return address.empty() ? live["clusterIP"].text() == "None" : address != live["clusterIP"].text();
}

void repair_metadata(JsonView wanted, JsonView live, Json& changes) {
  for (const std::string_view part : {"labels", "annotations"}) {
    for (const auto& member : wanted[part].members()) {
      if (live[part][member.key()].json() != member.value())
        value_at(changes, {"metadata", part, member.key()}) = member.value();
    }
  }
}

void remove_dropped_keys(JsonView wanted, JsonView live, Json& changes) {
  Strings keys = split(live["metadata"]["annotations"][annotation::kManagedKeys].text(), ',');
  keys.push_back(fmt::format("annotations/{}", annotation::kManagedKeys));
  for (const std::string_view entry : keys) {
    const auto [part, key] = cut_at('/', entry);
    if (part == "spec") {
      if (live[part][key].exists() && !wanted[part][key].exists()) value_at(changes, {part, key}) = nullptr;
    } else if (live["metadata"][part][key].exists() && !wanted["metadata"][part][key].exists()) {
      value_at(changes, {"metadata", part, key}) = nullptr;
    }
  }
}

}  // namespace

Json replacing(JsonView wanted, JsonView live) {
  if (!wanted.json().is_object()) return wanted.json();
  JsonObject patch;
  for (const JsonView side : {wanted, live}) {
    for (const auto& member : side.members()) {
      if (wanted[member.key()].json() != live[member.key()].json())
        patch[member.key()] = replacing(wanted[member.key()], live[member.key()]);
    }
  }
  return patch;
}

std::optional<JsonObject> repair(JsonView wanted, JsonView live) {
  const bool is_service = wanted["kind"].text() == "Service";
  if (is_service ? needs_new_address(wanted["spec"], live["spec"])
                 : wanted["roleRef"].json() != live["roleRef"].json())
    return std::nullopt;

  Json changes = JsonObject();
  repair_metadata(wanted["metadata"], live["metadata"], changes);
  if (is_service) {
    repair_service(wanted["spec"], live["spec"], changes);
  } else if (wanted["kind"].text() == "NetworkPolicy") {
    // Whatever is added to a policy changes who gets in, so nothing added is kept.
    if (wanted["spec"].json() != live["spec"].json())
      value_at(changes, {"spec"}) = replacing(wanted["spec"], live["spec"]);
  } else {
    for (const auto& member : wanted["spec"].members()) {
      if (!is_within(member.value(), live["spec"][member.key()].json()))
        value_at(changes, {"spec", member.key()}) = member.value();
    }
    for (const auto& amount : live["spec"]["minResources"].members()) {
      if (!wanted["spec"]["minResources"][amount.key()].exists())
        value_at(changes, {"spec", "minResources", amount.key()}) = nullptr;
    }
  }
  for (const std::string_view list : {"rules", "subjects"}) {
    if (!std::ranges::is_permutation(wanted[list].items(), live[list].items()))
      value_at(changes, {list}) = wanted[list].json();
  }
  remove_dropped_keys(wanted, live, changes);
  return std::move(changes.get_object());
}

std::string fields_of(const JsonObject& patch) {
  Strings fields;
  for (const auto& member : patch) {
    if (!member.value().is_object()) fields.emplace_back(member.key());
    for (const auto& inner : JsonView(member.value()).members()) {
      const JsonView value = inner.value();
      if (value.members().size() != 1 || !value.members().contains(annotation::kManagedKeys))
        fields.emplace_back(inner.key());
    }
  }
  return join(fields, ", ");
}

}  // namespace helio::plan
