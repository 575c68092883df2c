#include <algorithm>

#include "base/error.h"
#include "embedded/kubernetes_types_json.h"
#include "model/schema/schema.h"

namespace helio::model {
namespace {

using Types = std::map<std::string, Schema, std::less<>>;

/// Reads the notation that tools/kubernetes_schema.py writes.
Schema parse_type(std::string_view name) {
  if (name.starts_with("[]")) return shape::list_of(parse_type(name.substr(2)));
  if (name.starts_with("{}")) return shape::map_of(parse_type(name.substr(2)));
  if (name.starts_with('|')) return shape::one_of(split(name, '|'));
  if (name == "string") return shape::text();
  if (name == "int32") return shape::int32();
  if (name == "int64") return shape::int64();
  if (name == "boolean") return shape::boolean();
  if (name == "Quantity") return shape::quantity();
  if (name == "Time") return shape::timestamp();
  if (name == "IntOrString") return {.type = Schema::Type::kIntOrString};
  if (name == "FieldsV1") return {};
  return shape::kubernetes(std::string(name));
}

Types load_types() {
  const Json table = parse_json(embedded::kubernetes_types_json);
  Types types;
  for (const auto& type : table.as_object()) {
    std::vector<Field> fields;
    for (const auto& [name, notation] : JsonView(type.value()).text_map()) {
      const bool required = notation.starts_with('!');
      fields.push_back(
          {.name = name, .schema = parse_type(notation.substr(required ? 1 : 0)), .required = required});
    }
    types.emplace(type.key(), shape::object(std::move(fields)));
  }
  return types;
}

const Types& types() {
  static const Types loaded = load_types();
  return loaded;
}

}  // namespace

const Schema& kubernetes_type(std::string_view name) {
  const auto found = types().find(name);
  if (found == types().end()) throw Error("the field table names an unknown Kubernetes type, {}", name);
  return found->second;
}

bool is_kubernetes_field_name(std::string_view name) {
  return std::ranges::any_of(types(),
                             [&](const auto& type) { return type.second.find_field(name) != nullptr; });
}

}  // namespace helio::model
