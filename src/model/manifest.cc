#include "model/manifest.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/kinds.h"
#include "model/validate.h"

namespace helio::model {
namespace {

/// The problem with a file that people mistake for a manifest: what the file is, and what to do.
Problem foreign(std::string_view what, std::string fix) {
  return {{}, fmt::format("this is {}, not a manifest", what), std::move(fix), Severity::kError, "kind"};
}

/// For a document that has no `kind`.
std::optional<Problem> recognize_document(JsonView document) {
  const auto has_any = [&](std::initializer_list<const char*> keys) {
    return std::ranges::any_of(keys, [&](const char* key) { return document[key].exists(); });
  };
  if (has_any({"available_node_types", "head_node_type", "cluster_name"}))
    return foreign("a file for ray up, Ray's cluster launcher",
                   "describe the same cluster as a RayCluster; helio create cluster NAME --dry-run prints "
                   "one to start from");
  if (has_any({"applications", "import_path"}))
    return foreign("a Ray Serve configuration", "put it under serveConfigV2 in a RayService");
  if (has_any({"nbformat"}))
    return foreign("a Jupyter notebook", "export it as a script, and name that in a RayJob's entrypoint");
  if (has_any({"head", "worker", "worker-groups"}))
    return foreign("a file of Helm values or of cluster sizes",
                   "give it to helm template, or to helio create cluster --file");
  if (has_any({"working_dir", "pip", "uv", "conda", "env_vars", "py_modules"}))
    return foreign("a runtime environment",
                   "give it to helio job submit --runtime-env, or put it under runtimeEnvYAML");
  if (has_any({"services"})) return foreign("a Docker Compose file", "describe the cluster as a RayCluster");
  return std::nullopt;
}

/// For a file that holds no Kubernetes object.
std::optional<Problem> recognize_file(const std::string& name, std::string_view text) {
  const auto has_line = [&](const char* start) {
    return text.starts_with(start) || contains(text, std::string("\n") + start);
  };
  if (name.ends_with(".py") ||
      (!contains(text, "apiVersion") && (has_line("import ") || has_line("from ") || has_line("def "))))
    return foreign(
        "a Python file",
        fmt::format("name it in a RayJob's entrypoint, or run: helio run -- python {}", shell_word(name)));
  if (name.ends_with(".sh") || text.starts_with("#!/"))
    return foreign("a script", "name it in a RayJob's entrypoint");
  if (contains(name, "requirements") && name.ends_with(".txt"))
    return foreign("a requirements file for pip", "name it under pip in a RayJob's runtimeEnvYAML");
  return std::nullopt;
}

/// Reports a wrong `apiVersion` or `kind`, so that a Ray object is never passed over for a typing mistake.
void check_type(const ManifestObject& object, Problems& problems) {
  const std::string api_version = object["apiVersion"].text();
  const std::string kind = object["kind"].text();
  const std::string group = api_version.substr(0, api_version.find('/'));
  const Kind* const found = find_kind(kind);
  const bool known = found != nullptr;
  if (!object.json.is_object()) {
    problems.error({}, "this is not a Kubernetes object", "it needs apiVersion, kind, metadata and spec");
  } else if (const auto other =
                 kind.empty() && api_version.empty() ? recognize_document(object.json) : std::nullopt) {
    problems.add(*other);
  } else if (kind.empty()) {
    problems.error(FieldPath() / "kind", "is required", "add it, such as RayJob");
  } else if (api_version.empty()) {
    problems.error(FieldPath() / "apiVersion", "is required",
                   known ? fmt::format("add \"apiVersion: {}\"", found->api_version) : "add it");
  } else if (known && api_version != found->api_version &&
             (api_version != "ray.io/v1alpha1" || !found->has_alpha_version)) {
    problems.error(FieldPath() / "apiVersion", fmt::format("{:?} has no {}", api_version, kind),
                   "use " + found->api_version);
  } else if (!known && (group == "ray.io" || group == "heliostat.dev")) {
    Strings names;
    for (const Kind* one : all_kinds()) {
      if (one->api_version.starts_with(group)) names.push_back(one->name);
    }
    const auto guess = closest_word(kind, names);
    problems.error(FieldPath() / "kind", fmt::format("{} has no kind {:?}", group, kind),
                   guess ? fmt::format("did you mean {}?", *guess) : "use one of " + join(names, ", "));
  }
}

void add_object(ManifestObject object, Manifest& manifest) {
  if (object["kind"].text().ends_with("List") && object["items"].json().is_array()) {
    for (size_t i = 0; i < object["items"].items().size(); ++i) {
      add_object({object.file, object["items"][i].json(), object.source.find(FieldPath() / "items" / i)},
                 manifest);
    }
    return;
  }
  Problems problems;
  check_type(object, problems);
  problems.file_under("kind");
  object.locate(problems, manifest.findings);
  if (problems.has_errors()) return;

  const Kind* kind = find_kind(object["kind"].text());
  if (kind == nullptr) {
    manifest.other_objects.push_back(std::move(object));
    return;
  }
  value_at(object.json, {"apiVersion"}) = kind->api_version;
  apply_defaults(kind->spec, value_at(object.json, {"spec"}));
  object.locate(validate(object.json, Severity::kError), manifest.findings);
  drop_nulls(object.json);
  manifest.ray_objects.push_back(std::move(object));
}

}  // namespace

std::string Finding::text() const {
  return fmt::format("{}:{}:{}: {}: {}", file, position.line, position.column, name_of(problem.severity),
                     problem.text());
}

void throw_first_error(const Findings& findings) {
  for (const Finding& finding : findings) {
    if (finding.problem.severity == Severity::kError) throw Error(finding.text());
  }
}

bool has_errors(const Findings& findings) {
  return std::ranges::any_of(findings,
                             [](const Finding& one) { return one.problem.severity == Severity::kError; });
}

Json ManifestObject::to_create() const {
  Json object = json;
  object_at(object, {}).erase("status");
  for (const char* field : {"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
                            "deletionGracePeriodSeconds", "managedFields", "selfLink"})
    object_at(object, {"metadata"}).erase(field);
  if (!was_saved()) return object;
  for (const char* field : {"ownerReferences", "finalizers"}) object_at(object, {"metadata"}).erase(field);
  object_at(object, {"metadata", "annotations"}).erase("kubectl.kubernetes.io/last-applied-configuration");
  return object;
}

void ManifestObject::locate(const Problems& problems, Findings& findings) const {
  // A shared part, such as an SDL profile, is checked once for each user, so drop duplicate problems.
  std::set<std::string> said;
  for (const Problem& problem : problems.all()) {
    if (said.insert(problem.text()).second)
      findings.push_back({file, source.find(problem.path).position, problem});
  }
}

Manifest read_manifest(std::string_view text, const std::string& file) {
  Manifest manifest;
  try {
    for (Document& document : parse_documents(text)) {
      ManifestObject object{file, std::move(document.value), std::move(document.source)};
      object.locate(document.warnings, manifest.findings);
      add_object(std::move(object), manifest);
    }
  } catch (const SyntaxError& error) {
    manifest.findings.push_back({file, error.position(), error.problem()});
    manifest.findings.back().problem.rule = "syntax";
  }
  if (manifest.ray_objects.empty() && manifest.other_objects.empty()) {
    if (const std::optional<Problem> other = recognize_file(file, text))
      manifest.findings = {{file, {}, *other}};
  }
  return manifest;
}

}  // namespace helio::model
