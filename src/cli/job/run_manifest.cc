#include "cli/job/run_manifest.h"

#include <set>

#include "base/formats/yaml_writer.h"
#include "model/annotations.h"
#include "model/kinds.h"

namespace helio::cli {
namespace {

std::string yaml_of(const Json& value) { return to_yaml_text(std::vector<Json>(1, value)); }

Json object_with(std::string_view kind, const std::string& name, Json spec) {
  return JsonObject{{"apiVersion", model::kRayApiVersion},
                    {"kind", kind},
                    {"metadata", JsonObject{{"name", name}}},
                    {"spec", std::move(spec)}};
}

/// A value on one line.
std::string flow(JsonView value) {
  Strings parts;
  for (const auto& member : value.members())
    parts.push_back(fmt::format("{}: {}", flow(Json(member.key())), flow(member.value())));
  for (const JsonView item : value.items()) parts.push_back(flow(item));
  if (value.json().is_object()) return fmt::format("{{{}}}", join(parts, ", "));
  if (value.json().is_array()) return fmt::format("[{}]", join(parts, ", "));
  const std::string plain(trim(yaml_of(value.json())));
  return plain.find_first_of(",[]{}\n") == std::string::npos ? plain : to_json_text(value.json());
}

class Writer {
 public:
  void write(const std::string& key, JsonView value, const std::string& indent) {
    static const StringMap comments = {
        {"entrypoint", "helio run FILE -- COMMAND runs another command"},
        {"runtimeEnvYAML", "The code to upload, and what to install. Paths start at this file"},
        {"serveConfigV2", "The applications and their code. Paths start at this file"},
        {"shutdownAfterJobFinishes", "Releases the cluster when the job ends"},
        {"authOptions", "helio finds the token by itself"},
        {"headGroupSpec", "The node that runs the command. A local run ignores images"},
        {"workerGroupSpecs", "The nodes for Ray's tasks and actors"},
        {"limits", "For GPUs, add nvidia.com/gpu: 1, and use an image that ends in -gpu"},
        {"securityContext", "What a restricted namespace demands"}};
    if (key == "ports" || key == "requests" || (key == "numOfHosts" && value.integer() == 1) ||
        (key == "rayStartParams" && value.members().empty()))
      return;
    const bool is_new = written_.insert(key).second;
    if (is_new && comments.contains(key)) text += fmt::format("{}# {}.\n", indent, lookup(comments, key));
    text += fmt::format("{}{}:", std::exchange(begins_item_, false) ? indent.substr(2) + "- " : indent, key);
    write_value(key, value, is_new, indent + "  ");
  }

  std::string text;

 private:
  void write_value(const std::string& key, JsonView value, bool is_new, const std::string& indent) {
    static const std::set<std::string> blocks = {
        "spec", "rayClusterSpec", "rayClusterConfig", "headGroupSpec", "template", "resources", "metadata"};
    if (key == "securityContext" && !is_new) {
      text += " *restricted\n";
    } else if (key == "securityContext" || blocks.contains(key)) {
      text += key == "securityContext" ? " &restricted\n" : "\n";
      for (const auto& member : value.members()) write(member.key(), member.value(), indent);
    } else if (key == "workerGroupSpecs" || key == "containers") {
      text += "\n";
      for (const JsonView item : value.items()) {
        begins_item_ = true;
        for (const auto& member : item.members()) write(member.key(), member.value(), indent + "  ");
      }
    } else if (key == "runtimeEnvYAML" || key == "serveConfigV2") {
      text += fmt::format(" |\n{}{}\n", indent, replace_all(trim(value.text()), "\n", "\n" + indent));
    } else {
      text += fmt::format(" {}\n", flow(value));
    }
  }

  std::set<std::string> written_;
  bool begins_item_ = false;  ///< The next key is the first of an item in a list.
};

}  // namespace

Json job_for(const run::Project& project, const std::string& name, const std::string& entrypoint,
             Json cluster_spec) {
  return object_with(model::kRayJob, name,
                     JsonObject{{"entrypoint", entrypoint},
                                {"runtimeEnvYAML", yaml_of(project.runtime_env)},
                                {"rayClusterSpec", std::move(cluster_spec)}});
}

Json service_for(const run::Project& project, const std::string& name, const std::string& import_path,
                 Json cluster_spec) {
  Json config;
  array_at(config, {"applications"})
      .emplace_back(
          JsonObject{{"name", name}, {"import_path", import_path}, {"runtime_env", project.runtime_env}});
  return object_with(
      model::kRayService, name,
      JsonObject{{"serveConfigV2", yaml_of(config)}, {"rayClusterConfig", std::move(cluster_spec)}});
}

std::string commented_yaml(JsonView object, const std::string& file) {
  Json shown = object.json();
  value_at(shown, {"metadata", "annotations", annotation::kLintIgnore}) = "local-path";
  Writer writer;
  writer.text = fmt::format(
      "# On this machine:   helio run {0}\n# On Kubernetes:     helio run {0} --on kubernetes\n# To leave it "
      "there: helio apply -f {0}\n",
      printable(shell_word(file)));
  for (const auto& member : shown.get_object()) writer.write(member.key(), member.value(), "");
  return writer.text;
}

}  // namespace helio::cli
