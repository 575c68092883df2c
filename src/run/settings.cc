#include "run/settings.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/formats/yaml_writer.h"
#include "embedded/hide_secrets_py.h"
#include "model/cron_job/cron_job.h"
#include "model/kinds.h"
#include "model/runnable.h"

namespace helio::run {
namespace {

/// Each secret is also set under this prefix, by which hide_secrets.py knows it.
constexpr const char* kSecretPrefix = "HELIO_SECRET_";
constexpr const char* kRunSecretsType = "heliostat.dev/run-secrets";

Json& ray_container_of(Json& group) { return array_at(group, {"template", "spec", "containers"}).at(0); }

void unset_variable(Json& container, const std::string& name) {
  if (!JsonView(container)["env"].exists()) return;
  JsonArray& env = array_at(container, {"env"});
  const auto removed =
      std::ranges::remove_if(env, [&](JsonView entry) { return entry["name"].text() == name; });
  env.erase(removed.begin(), removed.end());
}

void read_secret_into(Json& group, const std::string& secret) {
  JsonArray& sources = array_at(ray_container_of(group), {"envFrom"});
  const JsonObject reference{{"name", secret}};
  sources.emplace_back(JsonObject{{"secretRef", reference}});
  sources.emplace_back(JsonObject{{"secretRef", reference}, {"prefix", kSecretPrefix}});
}

Json secret_with(const StringMap& values, const std::string& name, const std::string& ns) {
  Json secret = JsonObject{{"apiVersion", "v1"}, {"kind", "Secret"}, {"type", kRunSecretsType}};
  value_at(secret, {"metadata"}) = JsonObject{{"name", name}, {"namespace", ns}};
  for (const auto& [key, value] : values) value_at(secret, {"data", key}) = to_base64(value);
  return secret;
}

void edit_yaml_field(Json& holder, const char* field, const std::function<void(Json&)>& edit) {
  const Json before = parse_yaml_field(JsonView(holder)[field].text());
  Json after = before;
  edit(after);
  if (after != before) value_at(holder, {field}) = to_yaml_text(std::vector<Json>(1, after));
}

/// A gitignore pattern for exactly this path.
std::string pattern_for(const os::Path& path) {
  std::string pattern = "/";
  for (const char c : path.string())
    pattern += contains("\\*?[ ", {&c, 1}) ? std::string{'\\', c} : std::string{c};
  return pattern;
}

}  // namespace

void Settings::add_variables_to(Json& runtime_env) const {
  // Ray expands $NAME in a value, and then removes each ${NAME} that is unset. So this keeps a dollar sign.
  for (const auto& [name, value] : variables)
    value_at(runtime_env, {"env_vars", name}) = replace_all(value, "$", "$${HELIO_UNSET}");
  for (const auto& secret : secrets) {
    if (JsonView(runtime_env)["env_vars"].exists()) object_at(runtime_env, {"env_vars"}).erase(secret.first);
  }
}

Json Settings::apply_to(Json& object) const {
  edit_runtime_envs(object, [this](Json& runtime_env) { add_variables_to(runtime_env); });
  Json* cluster = cluster_spec_of(object);
  if (cluster == nullptr && need_own_cluster())
    throw Error(
        "--secret, --secret-from and --mount need a cluster that is started for the run, and this job uses "
        "one that exists");
  if (cluster == nullptr) return nullptr;

  const ObjectRef ref = ObjectRef::of(object);
  Strings secret_names = secrets_from;
  if (!secrets.empty()) secret_names.push_back(secret_name_for(ref));
  const bool runs_no_code = ref.kind == model::kRayCluster || ref.kind == model::kRayClusterPool;
  for (Json* group : groups_of(*cluster)) {
    for (const std::string& name : secret_names) read_secret_into(*group, name);
    for (const auto& secret : secrets) unset_variable(ray_container_of(*group), secret.first);
    if (!secret_names.empty() && job_spec_of(object) != nullptr)
      set_variable(*group, model::kSecretFilter, std::string(embedded::hide_secrets_py));
    for (const auto& [name, value] : runs_no_code ? variables : StringMap())
      set_variable(*group, name, value);
  }
  return secrets.empty() ? Json() : secret_with(secrets, secret_names.back(), ref.ns);
}

void Settings::add_volumes_to(Json& object) const {
  Json* cluster = cluster_spec_of(object);
  if (cluster == nullptr) return;
  for (Json* group : groups_of(*cluster)) {
    StringMap volumes;
    for (const Mount& mount : mounts) {
      // A Pod that lists one claim twice never starts.
      const auto [volume, is_new] =
          volumes.emplace(mount.source, fmt::format("helio-mount-{}", volumes.size()));
      if (is_new) {
        array_at(*group, {"template", "spec", "volumes"})
            .emplace_back(JsonObject{{"name", volume->second},
                                     {"persistentVolumeClaim", JsonObject{{"claimName", mount.source}}}});
      }
      array_at(ray_container_of(*group), {"volumeMounts"})
          .emplace_back(JsonObject{{"name", volume->second}, {"mountPath", mount.path}});
    }
  }
}

void copy_selected_cluster(model::ManifestObject& object, const model::Manifest& manifest) {
  const model::ManifestObject& holder = model::cluster_holder(manifest, object);
  Json* job = job_spec_of(object.json);
  if (job == nullptr || &holder == &object) return;
  value_at(*job, {"rayClusterSpec"}) = holder["spec"].json();
  object_at(*job, {}).erase("clusterSelector");
  if (!object.is(model::kRayJob) || object.source.inside == nullptr) return;
  // Problems in the copy are reported where the cluster is written.
  auto root = std::make_shared<SourceMap>(*object.source.inside);
  SourceMap::Entry& spec = root->entries["spec"];
  auto fields = std::make_shared<SourceMap>(spec.inside ? *spec.inside : SourceMap());
  fields->entries["rayClusterSpec"] = holder.source.find(FieldPath() / "spec");
  spec.inside = std::move(fields);
  object.source.inside = std::move(root);
}

Json* job_spec_of(Json& object) {
  const std::string kind = JsonView(object)["kind"].text();
  if (kind == model::kRayCronJob)
    return model::has_nested_job_spec(object) ? &value_at(object, {"spec", "jobTemplate", "spec"})
                                              : &value_at(object, {"spec", "jobTemplate"});
  return kind == model::kRayJob ? &value_at(object, {"spec"}) : nullptr;
}

Json* cluster_spec_of(Json& object) {
  if (Json* job = job_spec_of(object))
    return JsonView(*job)["clusterSelector"].members().empty()
               ? object_at(*job, {}).if_contains("rayClusterSpec")
               : nullptr;
  const std::string kind = JsonView(object)["kind"].text();
  if (kind == model::kRayCluster) return &value_at(object, {"spec"});
  return object_at(object, {"spec"})
      .if_contains(kind == model::kRayService ? "rayClusterConfig" : "template");
}

void limit_workers(model::ClusterSpec& spec, int64_t most) {
  // Takes from the largest group first, so that every kind of node stays for as long as possible.
  const auto cut = [&](int64_t model::GroupSpec::* count, const auto& spare) {
    int64_t pods = 0;
    for (model::GroupSpec& group : spec.workers)
      pods += (group.*count = std::min(group.*count, most / group.hosts)) * group.hosts;
    while (pods > most) {
      model::GroupSpec& largest = *std::ranges::max_element(spec.workers, {}, spare);
      --(largest.*count);
      pods -= largest.hosts;
    }
  };
  for (model::GroupSpec& group : spec.workers) group.replicas = group.desired_replicas();
  cut(&model::GroupSpec::replicas, &model::GroupSpec::replicas);
  cut(&model::GroupSpec::max_replicas,
      [](const model::GroupSpec& group) { return group.max_replicas - group.replicas; });
  for (size_t i = 0; i < spec.workers.size(); ++i) {
    model::GroupSpec& group = spec.workers[i];
    group.min_replicas = std::min(group.min_replicas, group.replicas);
    merge_patch(array_at(spec.json, {"workerGroupSpecs"}).at(i),
                JsonObject{{"replicas", group.replicas},
                           {"minReplicas", group.min_replicas},
                           {"maxReplicas", group.max_replicas}});
  }
}

std::vector<Json*> groups_of(Json& cluster_spec) {
  std::vector<Json*> groups = {&value_at(cluster_spec, {"headGroupSpec"})};
  if (!JsonView(cluster_spec)["workerGroupSpecs"].exists()) return groups;
  for (Json& group : array_at(cluster_spec, {"workerGroupSpecs"})) groups.push_back(&group);
  return groups;
}

void set_variable(Json& group, const std::string& name, const std::string& value) {
  Json& container = ray_container_of(group);
  unset_variable(container, name);
  array_at(container, {"env"})
      .emplace_back(JsonObject{{"name", name}, {"value", replace_all(value, "$", "$$")}});
}

void edit_runtime_envs(Json& object, const std::function<void(Json&)>& edit) {
  if (Json* job = job_spec_of(object)) edit_yaml_field(*job, "runtimeEnvYAML", edit);
  if (JsonView(object)["kind"].text() != model::kRayService) return;
  edit_yaml_field(value_at(object, {"spec"}), "serveConfigV2", [&](Json& config) {
    if (!JsonView(config)["applications"].json().is_array()) return;
    for (Json& application : array_at(config, {"applications"})) {
      Json runtime_env = JsonView(application)["runtime_env"].json();
      edit(runtime_env);
      if (!runtime_env.is_null()) value_at(application, {"runtime_env"}) = std::move(runtime_env);
    }
  });
}

void leave_out_of_upload(const std::vector<os::Path>& paths, const os::Path& folder, Json& runtime_env) {
  const std::string working_dir = JsonView(runtime_env)["working_dir"].text();
  if (working_dir.empty()) return;
  for (const os::Path& path : paths) {
    std::error_code is_absent;
    const os::Path inside =
        std::filesystem::relative(std::filesystem::absolute(path), folder / working_dir, is_absent);
    if (!inside.empty() && inside != "." && *inside.begin() != "..")
      array_at(runtime_env, {"excludes"}).emplace_back(pattern_for(inside));
  }
}

std::string secret_name_for(const ObjectRef& object) {
  return fmt::format("{}-{}-secrets", object.name, to_lower(object.kind));
}

bool is_name_of_run_secrets(const std::string& name) {
  return std::ranges::any_of(model::all_kinds(), [&](const model::Kind* kind) {
    return name.ends_with(secret_name_for({"", std::string(kind->name), "", ""}));
  });
}

bool holds_run_secrets(JsonView resource) { return resource["type"].text() == kRunSecretsType; }

}  // namespace helio::run
