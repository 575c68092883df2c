#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace helio::model {

/// This is a template only so that Schema can contain fields while it is still an incomplete type.
template <class Shape>
struct FieldOf {
  std::string name;
  Shape schema;
  std::string description = {};
  bool required = false;
};

struct Schema;
using Field = FieldOf<Schema>;

/// The schema of a value. The CRDs, defaults, validation and field reference are all generated from these.
struct Schema {
  enum class Type : uint8_t {
    kAny,
    kString,
    kInt32,
    kInt64,
    kNumber,
    kBoolean,
    kQuantity,
    kIntOrString,
    kTime,
    kList,
    kMap,
    kObject,
    kKubernetes,  ///< A built-in Kubernetes type, named by `kubernetes_name`.
  };

  /// A CEL expression that the API server enforces.
  struct Rule {
    std::string expression;
    std::string message;
  };

  Type type = Type::kAny;
  std::string kubernetes_name = {};
  std::shared_ptr<const Schema> element = {};
  std::vector<Field> fields = {};
  Strings allowed = {};
  Json default_value = {};
  std::optional<int64_t> minimum = {};
  std::vector<Rule> rules = {};
  std::string list_key = {};  ///< The field that identifies a list's items.

  [[nodiscard]] Schema with_default(Json value) const;
  [[nodiscard]] Schema at_least(int64_t least) const;
  [[nodiscard]] Schema with_rule(std::string expression, std::string message) const;
  [[nodiscard]] Schema keyed_by(std::string key) const;

  [[nodiscard]] const Field* find_field(std::string_view name) const;
};

/// Builders for writing schemas in the field tables.
namespace shape {

Schema text();
Schema one_of(Strings allowed);
Schema int32();
Schema int64();
Schema number();
Schema boolean();
Schema quantity();
Schema timestamp();
Schema list_of(Schema element);
Schema map_of(Schema element);
Schema object(std::vector<Field> fields);
Schema kubernetes(std::string name);
Field required(std::string name, Schema schema, std::string description);

}  // namespace shape

/// Fills in absent and null fields that have a default, as an API server does.
void apply_defaults(const Schema& schema, Json& value);

/// The full schema of a type such as `PodSpec`, as a kube-apiserver publishes it.
const Schema& kubernetes_type(std::string_view name);

/// Whether any known Kubernetes type has a field of this name.
bool is_kubernetes_field_name(std::string_view name);

}  // namespace helio::model
