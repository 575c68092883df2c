#include <algorithm>

#include "cli/flags/launch_flags.h"
#include "cli/job/detach.h"
#include "cli/kube_verb.h"
#include "cli/manifest_file.h"
#include "run/kubernetes/prepare.h"

namespace helio::cli {
namespace {

class Apply final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "apply",
        .summary = "Create or update a service, schedule or job on Kubernetes, together with its local code",
        .footer =
            "The code, up to 10 MiB zipped, is kept in Kubernetes, so nothing more is needed from this "
            "machine.\n"
            "Apply again after an edit. To remove it, use helio delete -f FILE.",
        .examples = {"helio apply -f service.yaml", "helio apply -f nightly.yaml --secret HF_TOKEN"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.option("-f,--filename", file_, "FILE",
                 "A manifest, or - for standard input; required. helio init writes one");
    flags.toggle("--replace", replaces_, kReplaceHelp);
    flags.toggle("--dry-run", dry_run_, "Only print the Ray objects");
    setting_flags_.declare(flags);
  }

  Task<> apply_other_objects(const model::Manifest& manifest) {
    for (const model::ManifestObject& object : manifest.other_objects) {
      const std::string shown =
          fmt::format("{}/{}", to_lower(object["kind"].text()), object["metadata"]["name"].text());
      if (!object.is("ConfigMap") && !object.is("Secret")) {
        print_note(shown + " is not applied; use kubectl apply for it");
        continue;
      }
      Json resource = object.to_create();
      run::kubernetes::name_object(resource, ns_for(object["metadata"]["namespace"].text()));
      co_await client().apply(std::move(resource));
      print_result_line(shown + " applied");
    }
  }

  Task<int> perform() override {
    if (file_.empty()) throw UsageError("name the manifest with -f");
    const std::optional<model::Manifest> manifest = load_manifest(file_);
    if (!manifest) co_return 1;
    const run::Settings settings = setting_flags_.settings(environment());
    // Everything is checked and packed before anything is changed.
    std::vector<run::kubernetes::Launch> launches;
    for (model::ManifestObject object : manifest->ray_objects) {
      run::edit_runtime_envs(object.json, [&](Json& runtime_env) {
        run::leave_out_of_upload(settings.secret_files, folder_of(file_), runtime_env);
      });
      const run::kubernetes::RunChoices choices{"", ns_for(object["metadata"]["namespace"].text()),
                                                folder_of(file_)};
      run::kubernetes::Preparation prepared =
          run::kubernetes::prepare_to_apply(object, choices, environment());
      if (!report(prepared.findings)) co_return 1;
      prepared.launch.replaces = replaces_;
      add_settings(settings, prepared.launch);
      launches.push_back(std::move(prepared.launch));
    }
    if (dry_run_) {
      std::vector<Json> objects;
      std::ranges::transform(launches, std::back_inserter(objects), &run::kubernetes::Launch::object);
      print_objects(objects, "yaml");
      co_return 0;
    }
    co_await apply_other_objects(*manifest);
    const run::Context context{environment(), console};
    for (const run::kubernetes::Launch& launch : launches)
      co_await apply(client(), launch, place(ObjectRef::of(launch.object).ns), context);
    co_return 0;
  }

  std::string file_;
  bool replaces_ = false;
  bool dry_run_ = false;
  SettingFlags setting_flags_;
};

}  // namespace

void add_apply(Verbs& verbs) { verbs.push_back(std::make_unique<Apply>()); }

}  // namespace helio::cli
