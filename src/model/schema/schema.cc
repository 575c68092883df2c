#include "model/schema/schema.h"

#include <algorithm>

namespace helio::model {

Schema Schema::with_default(Json value) const {
  Schema changed = *this;
  changed.default_value = std::move(value);
  return changed;
}

Schema Schema::at_least(int64_t least) const {
  Schema changed = *this;
  changed.minimum = least;
  return changed;
}

Schema Schema::with_rule(std::string expression, std::string message) const {
  Schema changed = *this;
  changed.rules.push_back({std::move(expression), std::move(message)});
  return changed;
}

Schema Schema::keyed_by(std::string key) const {
  Schema changed = *this;
  changed.list_key = std::move(key);
  return changed;
}

const Field* Schema::find_field(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

namespace shape {

using Type = Schema::Type;

Schema text() { return {.type = Type::kString}; }
Schema one_of(Strings allowed) { return {.type = Type::kString, .allowed = std::move(allowed)}; }
Schema int32() { return {.type = Type::kInt32}; }
Schema int64() { return {.type = Type::kInt64}; }
Schema number() { return {.type = Type::kNumber}; }
Schema boolean() { return {.type = Type::kBoolean}; }
Schema quantity() { return {.type = Type::kQuantity}; }
Schema timestamp() { return {.type = Type::kTime}; }
Schema object(std::vector<Field> fields) { return {.type = Type::kObject, .fields = std::move(fields)}; }
Schema kubernetes(std::string name) {
  return {.type = Type::kKubernetes, .kubernetes_name = std::move(name)};
}

Schema list_of(Schema element) {
  return {.type = Type::kList, .element = std::make_shared<Schema>(std::move(element))};
}

Schema map_of(Schema element) {
  return {.type = Type::kMap, .element = std::make_shared<Schema>(std::move(element))};
}

Field required(std::string name, Schema schema, std::string description) {
  return {std::move(name), std::move(schema), std::move(description), true};
}

}  // namespace shape

void apply_defaults(const Schema& schema, Json& value) {
  if (schema.type == Schema::Type::kList && value.is_array()) {
    for (Json& item : value.get_array()) apply_defaults(*schema.element, item);
  }
  if (schema.type != Schema::Type::kObject || !value.is_object()) return;
  for (const Field& field : schema.fields) {
    if (Json* member = value.get_object().if_contains(field.name); member != nullptr && !member->is_null()) {
      apply_defaults(field.schema, *member);
    } else if (!field.schema.default_value.is_null()) {
      value.get_object()[field.name] = field.schema.default_value;
    }
  }
}

}  // namespace helio::model
