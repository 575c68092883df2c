#include "model/schema/shape_check.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "base/time.h"

namespace helio::model {
namespace {

using Type = Schema::Type;

/// Limits reports of wrong types and of unknown fields. Suggesting fixes is slow, and every reconcile checks.
constexpr size_t kMaxReported = 100;

/// Such values are kept out of messages, because statuses, events and logs have more readers than the spec.
bool may_hold_a_secret(const FieldPath& path) {
  return std::ranges::any_of(path.steps(), [](const FieldPath::Step& step) {
    const auto* key = std::get_if<std::string>(&step);
    return key != nullptr && (*key == "env" || *key == "command" || *key == "args" || *key == "httpHeaders" ||
                              contains(to_lower(*key), "password"));
  });
}

std::string describe(const Json& value, const FieldPath& path) {
  constexpr size_t kMaxBytes = 60;
  if (value.is_object()) return "a mapping";
  if (value.is_array()) return "a list";
  if (value.is_null()) return "nothing";
  if (!value.is_bool() && may_hold_a_secret(path)) return value.is_string() ? "text" : "a number";
  const std::string text = abbreviate(to_json_text(value), kMaxBytes);
  if (value.is_string()) return "the text " + text;
  return (value.is_bool() ? "the boolean " : "the number ") + text;
}

/// Describes what `type` expects, such as "a list". Returns null if `value` has that type.
const char* unmet_expectation(Type type, JsonView value) {
  const Json& json = value.json();
  switch (type) {
    case Type::kString:
      return json.is_string() ? nullptr : "text";
    case Type::kInt32:
    case Type::kInt64:
      return value.integer() ? nullptr : "a whole number";
    case Type::kNumber:
      return json.is_number() ? nullptr : "a number";
    case Type::kBoolean:
      return json.is_bool() ? nullptr : "true or false";
    case Type::kQuantity:
      return Quantity::from(value) ? nullptr : "a quantity such as 2, 500m or 4Gi";
    case Type::kIntOrString:
      return json.is_string() || value.integer() ? nullptr : "a whole number or text";
    case Type::kTime:
      return parse_time(value.text()) ? nullptr : "a time such as 2025-01-31T12:00:00Z";
    case Type::kList:
      return json.is_array() ? nullptr : "a list";
    case Type::kMap:
    case Type::kObject:
    case Type::kKubernetes:
      return json.is_object() ? nullptr : "a mapping";
    case Type::kAny:
      break;
  }
  return nullptr;
}

/// Suggests a fix for an invalid quantity, such as 4Gi for "4GB" or "4 gi".
std::string quantity_fix(std::string_view text) {
  const size_t unit_at = text.find_first_not_of("0123456789. ");
  if (contains(text, ",")) return "write decimals with a point, and no thousands separator";
  if (unit_at == 0 || unit_at == std::string_view::npos) return {};
  const auto unit = static_cast<char>(std::toupper(static_cast<unsigned char>(text[unit_at])));
  const std::string guess = fmt::format("{}{}i", trim(text.substr(0, unit_at)), unit);
  return Quantity::parse(guess) ? fmt::format("did you mean {}?", guess) : "";
}

std::string type_fix(Type type, JsonView value) {
  const std::string text = value.text();
  if (is_placeholder(text)) return "fill in the placeholder first";
  if (type == Type::kString && value.json().is_primitive()) return "put it in quotes";
  if (type == Type::kList) return "start each item with \"- \"";
  if (type == Type::kQuantity) return quantity_fix(text);
  if (value.json().is_array()) return "remove the \"- \" or the brackets";
  if (parse_real(text) || text == "true" || text == "false") return "remove the quotes";
  return {};
}

Strings field_names(const Schema& schema) {
  Strings names;
  for (const Field& field : schema.fields) names.push_back(field.name);
  return names;
}

/// Returns the field of `schema` that has a direct child called `name`, or null.
const Field* field_holding(const Schema& schema, std::string_view name) {
  for (const Field& field : schema.fields) {
    const Schema* inner = field.schema.type == Type::kList ? field.schema.element.get() : &field.schema;
    if (inner->type == Type::kKubernetes) inner = &kubernetes_type(inner->kubernetes_name);
    if (inner->find_field(name) != nullptr) return &field;
  }
  return nullptr;
}

class Checker {
 public:
  Checker(Severity misspelling, Problems& problems) : misspelling_(misspelling), problems_(problems) {}

  void check(const Schema& schema, JsonView value, const FieldPath& path, bool in_kubernetes_type) {
    if (wrong_types_ >= kMaxReported) return;
    if (const char* expected = unmet_expectation(schema.type, value)) {
      ++wrong_types_;
      problems_.add({path, fmt::format("expected {}, found {}", expected, describe(value.json(), path)),
                     type_fix(schema.type, value), Severity::kError,
                     is_placeholder(value.text()) ? "placeholder" : "wrong-type"});
    } else if (schema.type == Type::kKubernetes) {
      check_fields(kubernetes_type(schema.kubernetes_name), value, path, true);
    } else if (schema.type == Type::kObject) {
      check_fields(schema, value, path, in_kubernetes_type);
    } else if (schema.type == Type::kList) {
      if (std::cmp_less(value.items().size(), schema.minimum.value_or(0))) problems_.error(path, "is empty");
      for (size_t i = 0; i < value.items().size(); ++i) {
        check(*schema.element, value[i], path / i, in_kubernetes_type);
      }
    } else if (schema.type == Type::kMap) {
      for (const auto& member : value.members()) {
        if (member.value().is_null()) continue;
        check(*schema.element, member.value(), path / member.key(), in_kubernetes_type);
      }
    } else {
      check_range(schema, value, path);
      check_allowed(schema, value.text(), path, in_kubernetes_type);
    }
  }

 private:
  void check_range(const Schema& schema, JsonView value, const FieldPath& path) {
    if (schema.type == Type::kQuantity && value.json().is_double()) {
      problems_.warn("bare-fraction", path,
                     "is a bare fraction, which Kubernetes refuses in a custom resource", "put it in quotes");
    }
    if (schema.type != Type::kInt32) return;
    const int64_t number = value.integer().value_or(0);
    const int64_t least = schema.minimum.value_or(std::numeric_limits<int32_t>::min());
    constexpr int64_t kMost = std::numeric_limits<int32_t>::max();
    if (number < least) problems_.error(path, fmt::format("is {} but must be at least {}", number, least));
    if (number > kMost) problems_.error(path, fmt::format("is {} but must be at most {}", number, kMost));
  }

  void check_allowed(const Schema& schema, const std::string& text, const FieldPath& path,
                     bool in_kubernetes_type) {
    if (schema.allowed.empty() || (text.empty() && in_kubernetes_type)) return;
    if (std::ranges::find(schema.allowed, text) != schema.allowed.end()) return;
    const auto guess = closest_word(text, schema.allowed);
    problems_.add({path, fmt::format("{:?} is not one of {}", text, join(schema.allowed, ", ")),
                   guess ? fmt::format("did you mean {}?", *guess) : "",
                   in_kubernetes_type ? unless_newer(guess.has_value()) : Severity::kError});
  }

  void check_fields(const Schema& schema, JsonView value, const FieldPath& path, bool in_kubernetes_type) {
    Strings misspelt;
    for (const auto& member : value.members()) {
      const Field* field = schema.find_field(member.key());
      if (field == nullptr) {
        if (unknown_fields_++ < kMaxReported)
          misspelt.push_back(report_unknown(schema, member.key(), path, in_kubernetes_type));
      } else if (!member.value().is_null()) {
        check(field->schema, member.value(), path / field->name, in_kubernetes_type);
      }
    }
    for (const Field& field : schema.fields) {
      const bool reported = misspelling_ == Severity::kError && std::ranges::count(misspelt, field.name) > 0;
      if (field.required && field.schema.default_value.is_null() && !value[field.name].exists() &&
          !reported) {
        problems_.add({path / field.name, "is required", "add it", Severity::kError, "missing-field"});
      }
    }
  }

  /// Reports an unknown field, and returns the name that was probably meant.
  std::string report_unknown(const Schema& schema, std::string_view name, const FieldPath& path,
                             bool in_kubernetes_type) {
    const auto guess = closest_word(name, field_names(schema));
    std::string fix;
    if (name == "runtimeEnv" && schema.find_field("runtimeEnvYAML") != nullptr) {
      fix =
          "write it as text under runtimeEnvYAML, after decoding it with base64 -d if it is in that old form";
    } else if (name == "serveConfig" && schema.find_field("serveConfigV2") != nullptr) {
      fix = "write it as text under serveConfigV2, in the form that serve build prints";
    } else if (guess) {
      fix = fmt::format("did you mean {}?", *guess);
    } else if (const Field* holder = field_holding(schema, name)) {
      fix = fmt::format("it belongs under {}: check the indentation", holder->name);
    } else if (is_kubernetes_field_name(name)) {
      fix = "it belongs elsewhere: check the indentation";
    }
    const Severity severity = in_kubernetes_type ? unless_newer(!fix.empty()) : misspelling_;
    const bool may_be_named = !fix.empty() || !may_hold_a_secret(path);
    if (fix.empty())
      fix = in_kubernetes_type ? "it is passed on, in case your Kubernetes knows it" : "remove it";
    problems_.add({may_be_named ? path / name : path, may_be_named ? "unknown field" : "has an unknown field",
                   fix, severity, "unknown-field"});
    return guess.value_or("");
  }

  [[nodiscard]] Severity unless_newer(bool surely_a_mistake) const {
    return surely_a_mistake ? misspelling_ : Severity::kWarning;
  }

  Severity misspelling_;
  Problems& problems_;
  size_t wrong_types_ = 0;
  size_t unknown_fields_ = 0;
};

}  // namespace

void check_shape(const Schema& schema, JsonView value, const FieldPath& path, Severity misspelling,
                 Problems& problems) {
  Checker(misspelling, problems).check(schema, value, path, false);
  problems.file_under("wrong-value");
}

}  // namespace helio::model
