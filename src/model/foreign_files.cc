#include "model/foreign_files.h"

#include <algorithm>

#include <fmt/core.h>

namespace helio::model {
namespace {

Problem foreign(std::string_view what, std::string fix) {
  return {{}, fmt::format("this is {}, not a manifest", what), std::move(fix), Severity::kError, "kind"};
}

}  // namespace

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

std::optional<Problem> recognize_file(const std::string& name, std::string_view text) {
  const auto has_line = [&](const char* start) {
    return text.starts_with(start) || contains(text, std::string("\n") + start);
  };
  if (name.ends_with(".py") ||
      (!contains(text, "apiVersion") && (has_line("import ") || has_line("from ") || has_line("def "))))
    return foreign("a Python file", fmt::format("name it in a RayJob's entrypoint, or run: helio job submit "
                                                "--name NAME --working-dir . -- python {}",
                                                shell_word(name)));
  if (name.ends_with(".sh") || text.starts_with("#!/"))
    return foreign("a script", "name it in a RayJob's entrypoint");
  if (contains(name, "requirements") && name.ends_with(".txt"))
    return foreign("a requirements file for pip", "name it under pip in a RayJob's runtimeEnvYAML");
  return std::nullopt;
}

}  // namespace helio::model
