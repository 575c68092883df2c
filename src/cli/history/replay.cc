#include "cli/history/replay.h"

#include <algorithm>
#include <set>

#include "base/document.h"
#include "cli/job/request.h"
#include "cli/terminal.h"
#include "history/secrets/withhold.h"
#include "model/annotations.h"
#include "model/job/job.h"
#include "model/kinds.h"
#include "model/stored_code.h"
#include "remote/objects.h"
#include "render/labels.h"

namespace helio::cli {
namespace {

bool is_withheld(JsonView value) { return contains(value.text(), history::kWithheld); }

template <class Predicate>
void erase_items(Json& holder, const char* list, const Predicate& is_unwanted) {
  if (!JsonView(holder)[list].exists()) return;
  JsonArray& items = array_at(holder, {list});
  items.erase(std::remove_if(items.begin(), items.end(), is_unwanted), items.end());
}

/// Leaves the annotations that users set. The rest was about the earlier run.
void clear_traces(Json& object) {
  const auto is_option = [](const std::string& key) {
    return std::ranges::count(annotation::options(), key, &annotation::Option::key) > 0 &&
           !is_one_of(key, {annotation::kSubmitWithin, annotation::kKeepOutputs,
                            annotation::kKeepOutputsOnGpus, annotation::kOwner});
  };
  StringMap annotations = ObjectMeta::of(object).annotations;
  std::erase_if(annotations, [&](const auto& one) {
    return contains(one.second, history::kWithheld) ||
           (contains(one.first, annotation::kPrefix) && !is_option(one.first));
  });
  value_at(object, {"metadata", "annotations"}) = to_json(annotations);
  object_at(object, {"metadata", "labels"}).erase(render::label::kCronJob);
}

/// Puts the user's values in place of withheld ones, and collects the names of those that are missing.
class VariableFiller {
 public:
  explicit VariableFiller(const run::Settings& settings) : settings_(settings) {}

  void fill_runtime_env(Json& runtime_env) {
    for (const auto& [name, value] : JsonView(runtime_env)["env_vars"].text_map()) {
      if (!contains(value, history::kWithheld)) continue;
      require(name);
      // The settings are applied to the object later.
      object_at(runtime_env, {"env_vars"}).erase(name);
    }
  }

  void fill_container(Json& container) {
    const size_t sources = JsonView(container)["envFrom"].items().size();
    erase_items(container, "envFrom", [](JsonView source) {
      return run::is_name_of_run_secrets(source["secretRef"]["name"].text());
    });
    const bool had_secrets = JsonView(container)["envFrom"].items().size() < sources;
    erase_items(container, "env", [&](Json& entry) {
      const std::string name = JsonView(entry)["name"].text();
      if (name == model::kSecretFilter) return had_secrets;
      if (!is_withheld(JsonView(entry)["value"])) return false;
      require(name);
      value_at(entry, {"value"}) = replace_all(lookup(settings_.variables, name), "$", "$$");
      return !settings_.variables.contains(name);
    });
  }

  void require(const std::string& name) {
    if (!settings_.variables.contains(name) && !settings_.secrets.contains(name) &&
        settings_.secrets_from.empty())
      missing_.insert(name);
  }

  /// `flag` is the one that suits the job.
  void check(const std::string& flag) const {
    if (missing_.empty()) return;
    const Strings names(missing_.begin(), missing_.end());
    throw Error("the history keeps no secret values; export {}, and add: {} {}", join(names, ", "), flag,
                join(names, " " + flag + " "));
  }

 private:
  const run::Settings& settings_;
  std::set<std::string> missing_;
};

/// Throws Error at the first value that is still withheld.
void check_whole(JsonView value, const std::string& path) {
  if (is_withheld(value))
    throw Error("{} had a secret value, which the history does not keep. {}", path,
                path.ends_with("entrypoint") ? "Give the command after --"
                                             : "Run the job from its own manifest instead");
  for (const auto& member : value.members())
    check_whole(member.value(), path + "." + std::string(member.key()));
  for (const JsonView item : value.items()) check_whole(item, path);
}

void add_required_secrets(JsonView value, std::set<std::string>& names) {
  for (const JsonView item : value.items()) add_required_secrets(item, names);
  for (const auto& member : value.members()) {
    const JsonView inner = member.value();
    const std::string name = inner["secretName"].text_or(inner["name"].text());
    if (is_one_of(member.key(), {"secretKeyRef", "secretRef", "secret"}) && !name.empty() &&
        !inner["optional"].is_true())
      names.insert(name);
    add_required_secrets(inner, names);
  }
}

class Loader {
 public:
  Loader(history::Catalog& catalog, history::Record run, const ReplayChoices& choices)
      : catalog_(catalog), run_(std::move(run)), choices_(choices) {}

  Task<Replay> load() {
    const Json manifest = co_await catalog_.read_json(run_.scope, run_.id, history::kManifestFile);
    for (const Json& item : JsonView(manifest)["items"].items()) replay_.objects.push_back(item);
    if (run_.kind == history::kPlainJob) replay_.objects.assign(1, plain_job());
    if (replay_.objects.empty() || run::job_spec_of(replay_.objects.front()) == nullptr)
      throw Error("the history has no manifest of {}", run_.id);
    Json request = co_await catalog_.read_json(run_.scope, run_.id, history::kRequestFile);
    co_await choose_cluster();
    settle_request(std::move(request));
    restore_retries();
    co_await download_code();
    for (Json& object : replay_.objects) clear_traces(object);
    if (choices_.client != nullptr) co_await drop_standing_config_maps();
    if (choices_.client != nullptr) co_await check_secrets();
    for (const JsonView object : replay_.objects) check_whole(object, object["kind"].text());
    co_return std::move(replay_);
  }

 private:
  Json& spec() { return *run::job_spec_of(replay_.objects.front()); }

  [[nodiscard]] Json plain_job() const {
    Json job = JsonObject{{"apiVersion", model::kRayApiVersion}, {"kind", model::kRayJob}};
    value_at(job, {"metadata", "name"}) = "re" + run_.id;
    value_at(job, {"spec", "clusterSelector"}) = JsonObject();
    return job;
  }

  /// A job that ran on a standing cluster runs there again or, if that is gone, on a new one like it.
  Task<> choose_cluster() {
    if (!JsonView(spec())["clusterSelector"].exists() || run_.clusters.empty()) co_return;
    Json manifest = co_await catalog_.read_json(run_.scope, run_.clusters.back(), history::kManifestFile);
    JsonArray& items = array_at(manifest, {"items"});
    if (items.empty() && run_.kind == history::kPlainJob)
      throw Error("the history no longer has the cluster that {} ran on", run_.name);
    if (items.empty()) co_return;
    const ObjectRef ref = remote::ray_ref(model::kRayCluster, run_.ns(), ObjectRef::of(items.front()).name);
    std::optional<Json> standing;
    if (choices_.client != nullptr) standing = co_await choices_.client->get(ref);
    value_at(spec(), {"clusterSelector", render::label::kCluster}) = ref.name;
    const Json* recorded = run::cluster_spec_of(items.front());
    if ((standing && !ObjectMeta::of(*standing).deleting) || recorded == nullptr) co_return;
    object_at(spec(), {}).erase("clusterSelector");
    value_at(spec(), {"rayClusterSpec"}) = *recorded;
    object_at(spec(), {"rayClusterSpec"}).erase("suspend");
    replay_.objects.insert(replay_.objects.end(), items.begin() + 1, items.end());
    const std::optional<history::Record> cluster = co_await catalog_.load(run_.scope, run_.clusters.back());
    if (cluster) std::ranges::copy(cluster->secret_names, std::back_inserter(run_.secret_names));
  }

  void settle_request(Json request) {
    const auto job = model::JobSpec::from(spec());
    // Only the command that started such a job knew its code and its runtime environment.
    if (request.is_null() && job.mode == model::SubmissionMode::kInteractive) {
      if (!choices_.has_working_dir) throw no_code();
      print_note("The job never reached Ray, so the history lacks its dependencies and variables");
    }
    if (request.is_null())
      value_at(request, {"runtime_env"}) = parse_yaml_field(job["runtimeEnvYAML"].text());
    // Ray's copy may be wrapped in the filter for secrets.
    if (!trim(job.entrypoint).empty() && !job.has_own_submitter_command())
      value_at(request, {"entrypoint"}) = job.entrypoint;
    if (choices_.has_entrypoint) value_at(request, {"entrypoint"}) = "true";
    Json& runtime_env = value_at(request, {"runtime_env"});
    if (choices_.has_working_dir) object_at(runtime_env, {}).erase("working_dir");
    if (!model::local_paths_in(runtime_env).empty()) throw no_code();

    VariableFiller filler(choices_.settings);
    filler.fill_runtime_env(runtime_env);
    for (const std::string& name : run_.secret_names) filler.require(name);
    Json* cluster = run::cluster_spec_of(replay_.objects.front());
    for (Json* group : cluster == nullptr ? std::vector<Json*>() : run::groups_of(*cluster)) {
      for (Json& container : array_at(*group, {"template", "spec", "containers"}))
        filler.fill_container(container);
    }
    filler.check(cluster == nullptr ? "--env" : "--secret");

    packages_ = model::stored_code::packages_in(request);
    replay_.entrypoint_memory = JsonView(request)["entrypoint_memory"].json();
    for (const char* field : {"jobId", "suspend", "runtimeEnvYAML"}) object_at(spec(), {}).erase(field);
    if (job.has_own_submitter_command()) object_at(spec(), {}).erase("submitterPodTemplate");
    if (JsonView(runtime_env).members().empty()) runtime_env = nullptr;
    write_request(request, spec());
  }

  void restore_retries() {
    const JsonView annotations = JsonView(replay_.objects.front())["metadata"]["annotations"];
    const std::optional<int64_t> retries = parse_integer(annotations[annotation::kBackoffLimit].text());
    const auto job = model::JobSpec::from(spec());
    // A manifest that was saved from an earlier run may have brought the annotation along.
    if (!retries || job.mode != model::SubmissionMode::kInteractive || job.selects_cluster) return;
    value_at(spec(), {"backoffLimit"}) = *retries;
    value_at(spec(), {"submissionMode"}) = "HTTPMode";
  }

  [[nodiscard]] Error no_code() const {
    return Error(
        "the history lacks the code of {}; give it with --working-dir. For the reason, see helio job "
        "status{} {}",
        run_.name, run_.place(), run_.id);
  }

  Task<> download_code() {
    for (const std::string& name : packages_) {
      const auto stored = std::ranges::find(run_.code, name, &history::StoredPackage::name);
      if (stored == run_.code.end()) throw no_code();
      const auto folder = std::make_shared<os::TemporaryFolder>();
      const os::Path path = folder->path() / history::to_segment(name);
      const os::Descriptor file = os::create_file(path);
      co_await catalog_.download(history::code_key(run_.scope, stored->hash), stored->bytes, file.get());
      replay_.code.push_back(
          {name, path, folder, {}, fmt::format("the code of {}: {}", run_.id, format_bytes(stored->bytes))});
    }
  }

  /// Leaves out the ConfigMaps that exist, unless they go with the earlier RayJob.
  Task<> drop_standing_config_maps() {
    const ObjectRef job = ObjectRef::of(replay_.objects.front());
    for (size_t i = replay_.objects.size() - 1; i > 0; --i) {
      const ObjectRef ref{"v1", "ConfigMap", run_.ns(), ObjectRef::of(replay_.objects[i]).name};
      const std::optional<Json> live = co_await choices_.client->get(ref);
      if (live && JsonView(*live)["metadata"]["ownerReferences"][0]["name"].text() != job.name)
        replay_.objects.erase(replay_.objects.begin() + static_cast<ptrdiff_t>(i));
    }
  }

  /// A Secret from the job's own file went with its RayJob, and Pods would wait for it for ever.
  Task<> check_secrets() {
    std::set<std::string> names;
    add_required_secrets(spec(), names);
    for (const std::string& name : names) {
      const ObjectRef ref{"v1", "Secret", run_.ns(), name};
      std::optional<Json> secret = Json();
      try {
        secret = co_await choices_.client->get(ref);
      } catch (const kube::ApiError& error) {
        if (error.code() != 403) throw;
      }
      // A Secret that the earlier RayJob owns goes when the new one takes that one's place.
      if (!secret || JsonView(*secret)["metadata"]["ownerReferences"][0]["name"].text() == run_.name)
        throw Error(
            "the job needs the Secret {}, which {}, and the history keeps no secret values. Run the job from "
            "its own manifest, or create that Secret",
            name, secret ? "goes with the earlier RayJob" : "is gone");
    }
  }

  history::Catalog& catalog_;
  history::Record run_;
  const ReplayChoices& choices_;
  Replay replay_;
  Strings packages_;
};

}  // namespace

Task<Replay> load_replay(history::Catalog& catalog, history::Record run, const ReplayChoices& choices) {
  Loader loader(catalog, std::move(run), choices);
  co_return co_await loader.load();
}

}  // namespace helio::cli
