#include "akash/lease/manifest.h"

#include <algorithm>
#include <map>

#include "akash/sdl/sdl.h"

namespace helio::akash {
namespace {

Json quantity(int64_t amount) { return JsonObject{{"val", std::to_string(amount)}}; }

JsonArray attribute_list(const StringMap& attributes) {
  JsonArray list;
  for (const auto& [key, value] : attributes) list.emplace_back(JsonObject{{"key", key}, {"value", value}});
  return list;
}

Json gpus_of(const Service& service) {
  Json gpus = JsonObject{{"units", quantity(service.gpus())}};
  if (service.gpus() == 0) return gpus;
  StringMap attributes;
  for (const JsonView model : service.resources["gpu"]["attributes"]["vendor"]["nvidia"].value.items()) {
    std::string key = "vendor/nvidia";
    for (const char* part : {"model", "ram", "interface"}) {
      if (model[part].exists()) key += "/" + (part + ("/" + model[part].text()));
    }
    attributes[key] = "true";
  }
  if (attributes.empty()) attributes["vendor/nvidia/model/*"] = "true";
  value_at(gpus, {"attributes"}) = attribute_list(attributes);
  return gpus;
}

Json volume_of(const Volume& volume) {
  Json made = JsonObject{{"name", volume.name}, {"size", quantity(volume.bytes)}};
  StringMap attributes;
  for (const Place& attribute : volume.place["attributes"].members())
    attributes[attribute.key()] = attribute.as_written();
  if (!attributes.empty()) value_at(made, {"attributes"}) = attribute_list(attributes);
  return made;
}

void add_ports(const Service& service, Json& made) {
  const Json usual = parse_json(R"({"endpointSequenceNumber": 0, "hosts": null, "ip": "", "proto": "TCP",
      "service": "", "httpOptions": {"maxBodySize": 1048576, "nextCases": ["error", "timeout"],
      "nextTimeout": 0, "nextTries": 3, "readTimeout": 60000, "sendTimeout": 60000}})");
  std::vector<Port> ports = service.ports();
  std::ranges::sort(ports, {}, [](const Port& port) { return std::pair(port.number, !port.is_public); });
  JsonArray exposed;
  JsonArray endpoints;
  for (const Port& port : ports) {
    merge_patch(exposed.emplace_back(usual),
                JsonObject{{"port", port.number},
                           {"externalPort", port.place["as"].exists() ? port.as : 0},
                           {"global", port.is_public}});
    if (!port.is_public) continue;
    Json& endpoint = endpoints.emplace_back(JsonObject{{"sequence_number", 0}});
    if (!port.is_ingress()) value_at(endpoint, {"kind"}) = 1;
  }
  value_at(made, {"expose"}) = std::move(exposed);
  value_at(made, {"resources", "endpoints"}) = std::move(endpoints);
}

Json service_of(const Service& service, size_t number) {
  Json made = JsonObject{{"name", service.name}, {"count", service.count}, {"credentials", nullptr}};
  copy_members(service.definition.value, {"image", "command", "args", "env", "credentials"}, made);
  if (service.definition["credentials"].exists()) value_at(made, {"credentials", "email"}) = "";
  value_at(made, {"resources"}) = JsonObject{{"id", number},
                                             {"cpu", JsonObject{{"units", quantity(service.millicpus())}}},
                                             {"memory", JsonObject{{"size", quantity(service.memory())}}},
                                             {"gpu", gpus_of(service)}};
  for (const Volume& volume : service.volumes())
    array_at(made, {"resources", "storage"}).push_back(volume_of(volume));
  std::vector<Place> mounts = service.definition["params"]["storage"].members();
  std::ranges::sort(mounts, {}, &Place::key);
  for (const Place& mount : mounts) {
    array_at(made, {"params", "storage"})
        .emplace_back(JsonObject{{"name", mount.key()},
                                 {"mount", mount["mount"].text()},
                                 {"readOnly", mount["readOnly"].says_yes()}});
  }
  add_ports(service, made);
  return made;
}

Json with_sorted_keys(const Json& value) {
  if (value.is_array()) {
    JsonArray items;
    std::ranges::transform(value.get_array(), std::back_inserter(items), with_sorted_keys);
    return items;
  }
  if (!value.is_object()) return value;
  std::map<std::string, const Json*> members;
  for (const auto& member : value.get_object()) members[member.key()] = &member.value();
  JsonObject sorted;
  for (const auto& [key, member] : members) sorted[key] = with_sorted_keys(*member);
  return sorted;
}

}  // namespace

std::string manifest_of(JsonView sdl) {
  std::vector<Service> services = deployed_services({sdl});
  std::ranges::sort(services, {}, &Service::name);
  JsonArray made;
  for (const Service& service : services) made.push_back(service_of(service, made.size() + 1));
  const JsonArray groups(1, JsonObject{{"name", services.at(0).placement}, {"services", std::move(made)}});
  // Go's JSON escapes these three, and the TypeScript parser does the same to get the same hash.
  std::string text = replace_all(to_json_text(with_sorted_keys(groups)), "&", "\\u0026");
  return replace_all(replace_all(text, "<", "\\u003c"), ">", "\\u003e");
}

}  // namespace helio::akash
