#include <fmt/format.h>

#include "cli/flags/launch_flags.h"
#include "cli/job/detach.h"
#include "cli/kube_verb.h"
#include "cli/manifest_file.h"
#include "cli/terminal.h"
#include "model/annotations.h"
#include "preview/forecast.h"
#include "preview/live.h"
#include "render/object.h"
#include "run/kubernetes/apply.h"
#include "run/kubernetes/prepare.h"

namespace helio::cli {
namespace {

constexpr int kHasChanges = 1;
constexpr int kHasFailed = 2;

class Diff final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "diff",
            .summary =
                "Show what applying a manifest would change, which Pods would restart, and the GPUs it needs",
            .footer =
                "Nothing is changed. As with kubectl diff, the exit code is 0 without differences, 1 with "
                "some,\nand 2 after an error.",
            .examples = {"helio diff -f service.yaml", "helio diff -f cluster.yaml -o json"}};
  }

  [[nodiscard]] std::optional<int> error_code() const override { return kHasFailed; }

 private:
  void declare_own(Flags& flags) override {
    flags.option("-f,--filename", file_, "FILE", "A manifest, or - for standard input; required");
    flags.choice("-o,--output", format_, {"json", "yaml"}, "Output format; text by default");
    flags.toggle("--replace", is_replacement_, "Show what helio replace would do, in place of an apply");
    setting_flags_.declare(flags);
  }

  /// What `helio apply` would send, if that is how `live` is kept, since it also names the local code.
  Json as_sent(model::ManifestObject object, Json plain, JsonView live) {
    const bool is_job = run::kubernetes::is_applied_job(live);
    if (preview::applier_of(live) != "helio" && !is_job) return plain;
    const run::Settings settings = setting_flags_.settings(environment());
    run::edit_runtime_envs(object.json, [&](Json& runtime_env) {
      run::leave_out_of_upload(settings.secret_files, folder_of(file_), runtime_env);
    });
    const run::kubernetes::RunChoices choices{"", ObjectRef::of(plain).ns, folder_of(file_)};
    run::kubernetes::Preparation prepared = run::kubernetes::prepare_to_apply(object, choices, environment());
    if (!report(prepared.findings)) throw Error("{} cannot be applied", file_);
    add_settings(settings, prepared.launch);
    Json& sent = prepared.launch.object;
    if (is_job) return sent;
    run::kubernetes::copy_secrets_version(live.json(), sent);
    const JsonView owner = live["metadata"]["annotations"][annotation::kOwner];
    if (owner.exists() && !object["metadata"]["annotations"][annotation::kOwner].exists())
      render::set_annotations(sent, {{annotation::kOwner, owner.text()}});
    return sent;
  }

  /// `helio apply` replaces a job that has changed.
  Task<preview::Forecast> forecast_of_new_run(std::vector<Json> objects, Json job, plan::Settings settings) {
    const std::string name = ObjectRef::of(job).name;
    object_at(job, {"metadata"}).erase("name");
    value_at(job, {"metadata", "generateName"}) = "preview-";
    job = co_await client().try_create(std::move(job));
    value_at(job, {"metadata", "name"}) = name;
    preview::Forecast forecast = preview::forecast(std::move(objects), job, settings, os::wall_now());
    forecast.notes.emplace_back("helio apply replaces the job of this name, and its cluster, with a new run");
    co_return forecast;
  }

  Task<preview::Forecast> forecast_of(const model::ManifestObject& object) {
    Json manifest = object.to_create();
    const std::string where = ns_for(object["metadata"]["namespace"].text());
    run::kubernetes::name_object(manifest, where);
    const plan::Settings settings = co_await preview::settings_of_operator(client(), where);
    std::vector<Json> objects = co_await preview::watched_objects(client(), where, settings);
    const ObjectRef ref = ObjectRef::of(manifest);
    const auto found = std::ranges::find_if(objects, [&](const Json& one) {
      return ObjectRef::of(one).kind == ref.kind && ObjectRef::of(one).name == ref.name;
    });
    const Json live = found == objects.end() ? Json() : *found;
    if (is_replacement_) {
      copy_members(object["metadata"], {"uid", "generation"}, value_at(manifest, {"metadata"}));
      const Json edited = co_await preview::dry_run_replacement(client(), live, std::move(manifest));
      co_return preview::forecast(std::move(objects), edited, settings, os::wall_now());
    }
    manifest = as_sent(object, std::move(manifest), live);
    if (run::kubernetes::is_applied_job(live)) {
      if (run::kubernetes::is_same_job(live, manifest))
        co_return preview::forecast(std::move(objects), live, settings, os::wall_now());
      objects.erase(found);
      co_return co_await forecast_of_new_run(std::move(objects), std::move(manifest), settings);
    }
    const Json edited = co_await preview::dry_run(client(), live, std::move(manifest));
    co_return preview::forecast(std::move(objects), edited, settings, os::wall_now());
  }

  Task<int> perform() override {
    if (file_.empty()) throw UsageError("name the manifest with -f");
    const std::optional<model::Manifest> manifest = load_manifest(file_);
    if (!manifest) co_return kHasFailed;
    if (!manifest->other_objects.empty())
      print_note(fmt::format("Only Ray's objects are compared; for the other {}, use kubectl diff",
                             manifest->other_objects.size()));
    JsonArray items;
    bool has_changes = false;
    for (const model::ManifestObject& object : manifest->ray_objects) {
      const preview::Forecast forecast = co_await forecast_of(object);
      has_changes = has_changes || forecast.has_changes();
      items.push_back(forecast.to_json());
      if (format_.empty() && forecast.has_changes()) print_result(forecast.text());
    }
    if (!format_.empty()) print_object(JsonObject{{"items", items}}, format_);
    co_return has_changes ? kHasChanges : 0;
  }

  std::string file_;
  std::string format_;
  bool is_replacement_ = false;
  SettingFlags setting_flags_;
};

}  // namespace

void add_diff(Verbs& verbs) { verbs.push_back(std::make_unique<Diff>()); }

}  // namespace helio::cli
