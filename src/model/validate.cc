#include "model/validate.h"

#include <fmt/format.h>

#include "model/kinds.h"
#include "model/name_rules.h"
#include "model/schema/shape_check.h"

namespace helio::model {
namespace {

constexpr size_t kGeneratedSuffixLength = 5;

std::map<std::string, Schema> whole_objects() {
  std::map<std::string, Schema> schemas;
  for (const Kind* kind : all_kinds()) {
    schemas[kind->name] = shape::object({{"apiVersion", shape::text()},
                                         {"kind", shape::text()},
                                         shape::required("metadata", shape::kubernetes("ObjectMeta"), {}),
                                         shape::required("spec", kind->spec, {}),
                                         {"status", Schema()}});
  }
  return schemas;
}

}  // namespace

void check_name(JsonView object, Problems& problems) {
  const JsonView metadata = object["metadata"];
  const size_t max_length = find_kind(object["kind"].text())->max_name_length;
  const bool generated = !metadata["name"].exists() && metadata["generateName"].exists();
  const FieldPath path = FieldPath() / "metadata" / (generated ? "generateName" : "name");
  const std::string name = generated
                               ? metadata["generateName"].text() + std::string(kGeneratedSuffixLength, 'x')
                               : metadata["name"].text();
  if (name.empty()) {
    problems.error(path, "is required", "add it");
  } else if (name.size() > max_length) {
    problems.error(path, fmt::format("has {} characters, but at most {} fit", name.size(), max_length),
                   "shorten it");
  } else if (!is_service_name(name)) {
    problems.error(path, fmt::format("{:?} cannot be part of a host name", name),
                   "use lower-case letters, digits and dashes, and start with a letter");
  }
  if (const std::string ns = metadata["namespace"].text(); !ns.empty() && !is_dns_label(ns)) {
    problems.error(FieldPath() / "metadata" / "namespace", fmt::format("{:?} is not a namespace's name", ns),
                   "use lower-case letters, digits and dashes");
  }
}

std::optional<ClusterSpec> cluster_spec_in(JsonView object) {
  const auto spec_of = find_kind(object["kind"].text())->cluster_spec;
  return spec_of != nullptr ? spec_of(object) : std::nullopt;
}

Problems validate(JsonView object, Severity mistake_severity) {
  static const std::map<std::string, Schema> schemas = whole_objects();
  const std::string kind = object["kind"].text();
  Problems problems;
  check_shape(schemas.at(kind), object, {}, mistake_severity, problems);
  if (problems.has_errors()) return problems;

  check_name(object, problems);
  problems.file_under("name");
  find_kind(kind)->check(object, mistake_severity, problems);
  problems.file_under("spec");
  return problems;
}

}  // namespace helio::model
