#include "render/pod/container.h"

#include <fmt/format.h>

#include "render/labels.h"

namespace helio::render {
namespace {

std::string field_path(layout::NodeFact fact) {
  switch (fact) {
    case layout::NodeFact::kClusterName:
      return fmt::format("metadata.labels['{}']", label::kCluster);
    case layout::NodeFact::kGroupName:
      return fmt::format("metadata.labels['{}']", label::kGroup);
    case layout::NodeFact::kNamespace:
      return "metadata.namespace";
    case layout::NodeFact::kNodeName:
      break;
  }
  return "metadata.name";
}

void add_unless_named(Json& holder, std::string_view list, const JsonObject& item) {
  if (!JsonView(holder)[list].item_with("name", item.at("name").as_string()).exists()) {
    array_at(holder, {list}).emplace_back(item);
  }
}

}  // namespace

void default_env(Json& container, const JsonObject& entry) { add_unless_named(container, "env", entry); }

void add_variables(Json& container, const std::vector<layout::Variable>& variables) {
  for (const layout::Variable& variable : variables) {
    Json entry = JsonObject{{"name", variable.name}};
    if (const auto* fact = std::get_if<layout::NodeFact>(&variable.value)) {
      value_at(entry, {"valueFrom", "fieldRef", "fieldPath"}) = field_path(*fact);
    } else {
      value_at(entry, {"value"}) = std::get<std::string>(variable.value);
    }
    if (variable.yields_to_user) {
      default_env(container, entry.get_object());
    } else {
      array_at(container, {"env"}).push_back(std::move(entry));
    }
  }
}

void set_shell_command(Json& container, std::string_view script, const Settings& settings,
                       std::string_view options) {
  const std::string flags = fmt::format("-c{}{}", options, settings.login_shell ? "l" : "");
  value_at(container, {"command"}) = to_json(Strings{"/bin/bash", flags, "--"});
  value_at(container, {"args"}) = to_json(Strings{std::string(script)});
}

void prepend_to_script(Json& container, std::string_view line) {
  Json& script = array_at(container, {"args"}).at(0);
  script = fmt::format("{}\n{}", line, JsonView(script).text());
}

void set_python_command(Json& container, std::string_view program, const Settings& settings) {
  set_shell_command(container,
                    escape_expansion(R"sh(exec "$(command -v python || echo python3)" -c "$0" "$@")sh"),
                    settings, "e");
  array_at(container, {"args"}).emplace_back(escape_expansion(program));
}

void run_like(JsonView ray, Json& container, Json& pod_spec) {
  if (JsonView(container)["imagePullPolicy"].text().empty() && ray["imagePullPolicy"].exists())
    value_at(container, {"imagePullPolicy"}) = ray["imagePullPolicy"].json();
  if (JsonView(container)["securityContext"].members().empty() && ray["securityContext"].exists()) {
    value_at(container, {"securityContext"}) = ray["securityContext"].json();
    object_at(container, {"securityContext"}).erase("privileged");
  }
  // Python needs a folder for temporary files.
  constexpr const char* kVolume = "heliostat-tmp";
  if (JsonView(container)["securityContext"]["readOnlyRootFilesystem"].is_true() &&
      mount(container, kVolume, "/tmp"))
    add_volume(pod_spec, {{"name", kVolume}, {"emptyDir", JsonObject()}});
}

JsonObject fixed_resources(std::string_view cpu, std::string_view memory) {
  const JsonObject amounts{{"cpu", cpu}, {"memory", memory}};
  return {{"limits", amounts}, {"requests", amounts}};
}

bool mount(Json& container, std::string_view volume, std::string_view path) {
  if (JsonView(container)["volumeMounts"].item_with("mountPath", path).exists()) return false;
  array_at(container, {"volumeMounts"}).emplace_back(JsonObject{{"name", volume}, {"mountPath", path}});
  return true;
}

void add_volume(Json& pod_spec, const JsonObject& volume) { add_unless_named(pod_spec, "volumes", volume); }

std::string escape_expansion(std::string_view text) { return replace_all(text, "$", "$$"); }

}  // namespace helio::render
