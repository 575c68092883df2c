#include "model/validate.h"

#include <fmt/core.h>

#include "model/kinds.h"
#include "model/name_rules.h"
#include "model/shape_check.h"

namespace helio::model {
namespace {

// What is left of a Service's 63 characters after the suffixes that are added to these names.
constexpr size_t kMaxClusterNameLength = 53;
constexpr size_t kMaxJobNameLength = 47;
constexpr size_t kGeneratedSuffixLength = 5;

Schema whole_object(const Kind& kind) {
  return shape::object({{"apiVersion", shape::text()},
                        {"kind", shape::text()},
                        shape::required("metadata", shape::kubernetes("ObjectMeta"), {}),
                        shape::required("spec", kind.spec, {}),
                        {"status", Schema()}});
}

void check_name(JsonView metadata, size_t max_length, Problems& problems) {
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

}  // namespace

Problems validate(JsonView object, Severity misspelling) {
  static const Schema cluster_schema = whole_object(ray_cluster_kind());
  static const Schema job_schema = whole_object(ray_job_kind());
  const bool is_job = object["kind"].text() == kRayJob;

  Problems problems;
  check_shape(is_job ? job_schema : cluster_schema, object, {}, misspelling, problems);
  if (problems.has_errors()) return problems;

  check_name(object["metadata"], is_job ? kMaxJobNameLength : kMaxClusterNameLength, problems);
  const StringMap annotations = object["metadata"]["annotations"].text_map();
  if (is_job) {
    const auto spec = JobSpec::from(object["spec"]);
    check_job_spec(spec, problems);
    if (spec.cluster) check_cluster_annotations(*spec.cluster, annotations, problems);
  } else {
    const auto spec = ClusterSpec::from(object["spec"], FieldPath() / "spec");
    check_cluster_spec(spec, problems);
    check_cluster_annotations(spec, annotations, problems);
  }
  return problems;
}

}  // namespace helio::model
