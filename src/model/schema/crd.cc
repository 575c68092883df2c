#include "model/schema/crd.h"

#include "model/schema/schema.h"

namespace helio::model {
namespace {

using Type = Schema::Type;

const Strings& commonly_edited_fields(const std::string& kubernetes_name) {
  static const std::map<std::string, Strings> fields = {
      {"PodTemplateSpec", {"metadata", "spec"}},
      {"ObjectMeta", {"name", "namespace", "labels", "annotations"}},
      {"PodSpec",
       {"containers", "initContainers", "volumes", "nodeSelector", "tolerations", "serviceAccountName",
        "restartPolicy", "imagePullSecrets", "priorityClassName"}},
      {"Container",
       {"name", "image", "imagePullPolicy", "command", "args", "env", "resources", "ports", "volumeMounts"}},
      {"EnvVar", {"name", "value"}},
      {"ResourceRequirements", {"limits", "requests"}},
      {"ContainerPort", {"name", "containerPort"}},
      {"VolumeMount", {"name", "mountPath"}},
      {"Volume", {"name"}},
      {"LocalObjectReference", {"name"}},
      {"Toleration", {"key", "operator", "value", "effect"}},
      {"Service", {"metadata", "spec"}},
      {"ServiceSpec", {"type", "ports"}},
      {"ServicePort", {"name", "port", "targetPort"}},
  };
  static const Strings none;
  const auto found = fields.find(kubernetes_name);
  return found == fields.end() ? none : found->second;
}

JsonObject open_api(const Schema& schema);

JsonObject open_api_object(const std::vector<Field>& fields) {
  JsonObject properties;
  Strings required;
  for (const Field& field : fields) {
    JsonObject property = open_api(field.schema);
    if (!field.description.empty()) property["description"] = field.description;
    properties[field.name] = std::move(property);
    if (field.required) required.push_back(field.name);
  }
  JsonObject result{{"type", "object"}};
  if (!properties.empty()) result["properties"] = std::move(properties);
  if (!required.empty()) result["required"] = to_json(required);
  return result;
}

JsonObject open_api_kubernetes(const std::string& name) {
  std::vector<Field> fields;
  for (const auto& field_name : commonly_edited_fields(name)) {
    fields.push_back(*kubernetes_type(name).find_field(field_name));
    // Do not restrict the values, because a newer Kubernetes may allow more.
    fields.back().schema.allowed.clear();
  }
  JsonObject result = open_api_object(fields);
  result["x-kubernetes-preserve-unknown-fields"] = true;
  return result;
}

JsonObject open_api_type(const Schema& schema) {
  switch (schema.type) {
    case Type::kString:
      return {{"type", "string"}};
    case Type::kInt32:
      return {{"type", "integer"}, {"format", "int32"}};
    case Type::kInt64:
      return {{"type", "integer"}, {"format", "int64"}};
    case Type::kNumber:
      return {{"type", "number"}};
    case Type::kBoolean:
      return {{"type", "boolean"}};
    case Type::kTime:
      return {{"type", "string"}, {"format", "date-time"}};
    case Type::kQuantity:
      return {{"x-kubernetes-int-or-string", true},
              {"pattern", R"(^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$)"}};
    case Type::kIntOrString:
      return {{"x-kubernetes-int-or-string", true}};
    case Type::kList:
      return {{"type", "array"}, {"items", open_api(*schema.element)}};
    case Type::kMap:
      return {{"type", "object"}, {"additionalProperties", open_api(*schema.element)}};
    case Type::kObject:
      return open_api_object(schema.fields);
    case Type::kKubernetes:
      return open_api_kubernetes(schema.kubernetes_name);
    case Type::kAny:
      break;
  }
  return {{"x-kubernetes-preserve-unknown-fields", true}};
}

JsonObject open_api(const Schema& schema) {
  JsonObject result = open_api_type(schema);
  if (!schema.allowed.empty()) result["enum"] = to_json(schema.allowed);
  if (!schema.default_value.is_null()) result["default"] = schema.default_value;
  if (schema.minimum) result[schema.type == Type::kList ? "minItems" : "minimum"] = *schema.minimum;
  if (!schema.list_key.empty()) {
    result["x-kubernetes-list-type"] = "map";
    result["x-kubernetes-list-map-keys"] = to_json(Strings{schema.list_key});
  }
  JsonArray rules;
  for (const auto& rule : schema.rules) {
    rules.emplace_back(JsonObject{{"rule", rule.expression}, {"message", rule.message}});
    // Otherwise a rule that reads the stored value is skipped for a new one.
    if (contains(rule.expression, "oldSelf.?")) value_at(rules.back(), {"optionalOldSelf"}) = true;
  }
  if (!rules.empty()) result["x-kubernetes-validations"] = std::move(rules);
  return result;
}

/// Every release has these words, by which `is_our_definition` knows its CRDs.
constexpr const char* kStatusDescription = "What the operator last saw.";

JsonObject version(const Kind& kind, std::string_view name) {
  // Flux's kstatus would take an object with no status for a healthy one.
  Schema status = kind.status;
  if (status.find_field("observedGeneration") != nullptr)
    status.default_value = JsonObject{{"observedGeneration", -1}};
  JsonObject root = open_api_object({{"apiVersion", shape::text()},
                                     {"kind", shape::text()},
                                     {"metadata", shape::object({})},
                                     {"spec", kind.spec, "What is wanted."},
                                     {"status", status, kStatusDescription}});
  root["description"] = kind.description;
  JsonArray columns;
  for (const Column& column : kind.columns) {
    JsonObject printed{{"name", column.name}, {"type", column.type}, {"jsonPath", column.json_path}};
    if (column.wide_only) printed["priority"] = 1;
    columns.emplace_back(std::move(printed));
  }
  JsonObject subresources{{"status", JsonObject()}};
  if (!kind.scaled_field.empty())
    subresources["scale"] = JsonObject{{"specReplicasPath", ".spec." + kind.scaled_field},
                                       {"statusReplicasPath", ".status." + kind.scaled_field}};
  return {{"name", name},
          {"served", true},
          {"storage", split(kind.api_version, '/').back() == name},
          {"subresources", std::move(subresources)},
          {"additionalPrinterColumns", std::move(columns)},
          {"schema", JsonObject{{"openAPIV3Schema", std::move(root)}}}};
}

}  // namespace

Json custom_resource_definition(const Kind& kind) {
  const std::string singular = to_lower(kind.name);
  const JsonObject names{{"kind", kind.name},
                         {"listKind", kind.name + "List"},
                         {"singular", singular},
                         {"plural", singular + "s"},
                         {"categories", to_json(Strings{"all"})}};
  const std::string group = split(kind.api_version, '/').front();
  JsonArray versions(1, version(kind, split(kind.api_version, '/').back()));
  // Both versions share one schema, so that a write through the old version loses no field.
  if (kind.has_alpha_version) versions.emplace_back(version(kind, "v1alpha1"));
  const JsonObject spec{{"group", group}, {"scope", "Namespaced"}, {"names", names}, {"versions", versions}};
  return JsonObject{{"apiVersion", "apiextensions.k8s.io/v1"},
                    {"kind", "CustomResourceDefinition"},
                    {"metadata", JsonObject{{"name", singular + "s." + group}}},
                    {"spec", spec}};
}

bool is_our_definition(JsonView definition) {
  const JsonView root = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
  return root["properties"]["status"]["description"].text() == kStatusDescription;
}

}  // namespace helio::model
