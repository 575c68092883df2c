#include "model/cluster/compute_template.h"

#include <algorithm>

#include "base/kubernetes/quantity.h"
#include "model/name_rules.h"

namespace helio::model {
namespace {

constexpr const char* kConfigType = "ray.io/config-type";
constexpr const char* kConfigTypeValue = "compute-template";
constexpr const char* kNvidiaGpu = "nvidia.com/gpu";

bool is_effect(std::string_view text) {
  return text.empty() || text == "NoSchedule" || text == "PreferNoSchedule" || text == "NoExecute";
}

bool is_memory_unit(const std::string& text) {
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text.front())) != 0 &&
         Quantity::parse("1" + text);
}

uint32_t count_of(std::optional<int64_t> number, std::string_view place, std::string_view written) {
  if (!number || !std::in_range<uint32_t>(*number))
    throw Error("{}: {:?} is not a whole number from 0", place, abbreviate(written, 100));
  return static_cast<uint32_t>(*number);
}

Json json_under(JsonView data, const char* key) try {
  return parse_json(data[key].text_or("null"));
} catch (const Error& error) {
  throw Error("{}: {}", key, error.what());
}

std::map<std::string, uint32_t> resources_in(const Json& stored) {
  if (!stored.is_null() && !stored.is_object()) throw Error("extended_resources: it is not a JSON object");
  std::map<std::string, uint32_t> resources;
  for (const auto& member : JsonView(stored).members()) {
    const std::string name = member.key();
    resources[name] = count_of(JsonView(member.value()).integer(), "extended_resources " + printable(name),
                               to_json_text(member.value()));
  }
  return resources;
}

std::vector<Toleration> tolerations_in(const Json& stored) {
  if (!stored.is_null() && !stored.is_array()) throw Error("tolerations: it is not a JSON array");
  std::vector<Toleration> tolerations;
  for (const Json& item : JsonView(stored).items()) {
    if (!item.is_object()) throw Error("tolerations[{}]: it is not a JSON object", tolerations.size());
    // Keys are case-insensitive, as in Go's JSON decoder.
    StringMap fields;
    for (const auto& member : item.get_object()) {
      if (member.value().is_string())
        fields[to_lower(member.key())] = JsonView(member.value()).text();
      else if (member.key() != "tolerationSeconds" && !member.value().is_null())
        throw Error("tolerations[{}]: {:?} is not text", tolerations.size(), std::string_view(member.key()));
    }
    tolerations.push_back({fields["key"], fields["operator"], fields["value"], fields["effect"]});
  }
  return tolerations;
}

JsonObject toleration_json(const Toleration& toleration) {
  JsonObject json;
  for (const auto& [key, text] :
       {std::pair("key", toleration.key), std::pair("operator", toleration.op),
        std::pair("value", toleration.value), std::pair("effect", toleration.effect)}) {
    if (!text.empty()) json[key] = text;
  }
  return json;
}

void check_toleration(const Toleration& one, const FieldPath& path, Problems& problems) {
  if (!one.key.empty() && !is_label_key(one.key))
    problems.error(path / "key", fmt::format("{:?} cannot be the key of a taint", one.key));
  if (!one.op.empty() && one.op != "Equal" && one.op != "Exists") {
    problems.error(path / "operator", fmt::format("{:?} is not Equal or Exists", one.op));
  } else if (one.key.empty() && one.op != "Exists") {
    problems.error(path / "operator", "without a key, it must be Exists");
  }
  if (one.op == "Exists" && !one.value.empty()) {
    problems.error(path / "value", "with the operator Exists, it must be empty");
  } else if (!is_label_value(one.value)) {
    problems.error(path / "value", fmt::format("{:?} cannot be the value of a taint", one.value));
  }
  if (!is_effect(one.effect))
    problems.error(path / "effect",
                   fmt::format("{:?} is not NoSchedule, PreferNoSchedule or NoExecute", one.effect));
}

/// KubeRay stores any operator and effect, and replaces unknown ones with these defaults.
Json for_pod(Toleration toleration) {
  if (toleration.op != "Exists") toleration.op = "Equal";
  if (!is_effect(toleration.effect)) toleration.effect = "PreferNoSchedule";
  return toleration_json(toleration);
}

void set_amounts(Json& container, const StringMap& amounts) {
  for (const auto& [resource, amount] : amounts) {
    for (const char* side : {"requests", "limits"})
      value_at(container, {"resources", side, resource}) = amount;
  }
}

}  // namespace

Toleration Toleration::parse(std::string_view text) {
  const auto [taint, effect] = cut_at(':', text);
  const auto [key, value] = cut_at('=', taint);
  return {key, key == taint ? "Exists" : "Equal", value, effect};
}

std::string Toleration::text() const {
  return key + (op == "Exists" ? "" : "=" + value) + (effect.empty() ? "" : ":" + effect);
}

bool ComputeTemplate::is_in(JsonView config_map) {
  return config_map["metadata"]["labels"][kConfigType].text() == kConfigTypeValue;
}

ComputeTemplate ComputeTemplate::from(JsonView config_map) {
  const JsonView data = config_map["data"];
  const auto number = [&](const char* key, const char* fallback) {
    const std::string text = data[key].text_or(fallback);
    return count_of(parse_integer(text), key, text);
  };
  ComputeTemplate read{config_map["metadata"]["name"].text(), config_map["metadata"]["namespace"].text()};
  try {
    read.cpu = number("cpu", "");
    read.memory = number("memory", "");
    read.gpu = number("gpu", "0");
    read.memory_unit = data["memory_unit"].text_or(read.memory_unit);
    if (!is_memory_unit(read.memory_unit))
      throw Error("memory_unit: {:?} is not a unit such as Gi or Mi", read.memory_unit);
    read.gpu_accelerator = data["gpu_accelerator"].text();
    read.extended_resources = resources_in(json_under(data, "extended_resources"));
    read.tolerations = tolerations_in(json_under(data, "tolerations"));
  } catch (const Error& error) {
    throw UnreadableTemplate("the compute template {} in namespace {} cannot be read: {}", read.name, read.ns,
                             error.what());
  }
  return read;
}

Json ComputeTemplate::config_map() const {
  Json resources;
  for (const auto& [resource, count] : extended_resources) value_at(resources, {resource}) = count;
  JsonObject data{{"name", name},
                  {"namespace", ns},
                  {"cpu", std::to_string(cpu)},
                  {"memory", std::to_string(memory)},
                  {"memory_unit", memory_unit},
                  {"gpu", std::to_string(gpu)},
                  {"gpu_accelerator", gpu_accelerator},
                  {"extended_resources", to_json_text(resources)}};
  JsonArray stored;
  for (const Toleration& toleration : tolerations) stored.emplace_back(toleration_json(toleration));
  if (!stored.empty()) data["tolerations"] = to_json_text(stored);
  const JsonObject labels{{kConfigType, kConfigTypeValue}, {kComputeTemplateKey, name}};
  return JsonObject{{"apiVersion", "v1"},
                    {"kind", "ConfigMap"},
                    {"metadata", JsonObject{{"name", name}, {"namespace", ns}, {"labels", labels}}},
                    {"data", data}};
}

Problems ComputeTemplate::check() const {
  const FieldPath root;
  Problems problems;
  if (!is_dns_subdomain(name) || !is_label_value(name))
    problems.error(root / "name",
                   fmt::format("{:?} is not 1 to 63 lower-case letters, digits, dashes and dots", name));
  if (cpu == 0) problems.error(root / "cpu", "it must be at least 1");
  if (memory == 0) problems.error(root / "memory", "it must be at least 1");
  if (!is_memory_unit(memory_unit))
    problems.error(root / "memory_unit", fmt::format("{:?} is not a unit such as Gi or Mi", memory_unit));
  const std::string gpu_resource = gpu_accelerator.empty() ? kNvidiaGpu : gpu_accelerator;
  if (gpu > 0 && !is_extended_resource_name(gpu_resource))
    problems.error(root / "gpu_accelerator",
                   fmt::format("{:?} is not a GPU's resource, such as amd.com/gpu", gpu_resource));
  for (const auto& [resource, count] : extended_resources) {
    if (!is_extended_resource_name(resource) && !is_huge_page_resource(resource))
      problems.error(
          root / "extended_resources",
          fmt::format("{:?} is not the name of an extended resource, such as vpc.amazonaws.com/efa",
                      resource));
    if (resource == gpu_resource && gpu > 0 && count > 0 && count != gpu)
      problems.error(root / "extended_resources",
                     fmt::format("{} is {} here, but gpu is {}", resource, count, gpu));
  }
  for (size_t i = 0; i < tolerations.size(); ++i)
    check_toleration(tolerations[i], root / "tolerations" / i, problems);
  return problems;
}

StringMap ComputeTemplate::devices() const {
  StringMap amounts;
  if (gpu > 0) amounts[gpu_accelerator.empty() ? kNvidiaGpu : gpu_accelerator] = std::to_string(gpu);
  for (const auto& [resource, count] : extended_resources) {
    if (count > 0) amounts[resource] = std::to_string(count);
  }
  return amounts;
}

void ComputeTemplate::apply_to(Json& pod_template) const {
  value_at(pod_template, {"metadata", "annotations", kComputeTemplateKey}) = name;
  for (const Toleration& toleration : tolerations) {
    JsonArray& present = array_at(pod_template, {"spec", "tolerations"});
    if (const Json wanted = for_pod(toleration); std::ranges::count(present, wanted) == 0)
      present.push_back(wanted);
  }
  JsonArray& containers = array_at(pod_template, {"spec", "containers"});
  const Quantity bytes = Quantity::parse(std::to_string(memory) + memory_unit).value_or(Quantity());
  for (Json& container : containers)
    set_amounts(container, {{"cpu", std::to_string(cpu)}, {"memory", bytes.text()}});
  auto* const named = std::ranges::find_if(containers, [](JsonView container) {
    return container["name"].text() == "ray-head" || container["name"].text() == "ray-worker";
  });
  if (!containers.empty()) set_amounts(named == containers.end() ? containers.front() : *named, devices());
}

}  // namespace helio::model
