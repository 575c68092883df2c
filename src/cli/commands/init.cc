#include "cli/flags/sizing_flags.h"
#include "cli/job/request.h"
#include "cli/job/run_manifest.h"
#include "cli/kube_verb.h"
#include "cli/manifest_file.h"

namespace helio::cli {
namespace {

namespace fs = std::filesystem;

class Init final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "init",
            .summary = "Write a short manifest for the code in this folder",
            .footer =
                "The manifest does what helio run --on kubernetes does with the same flags and command. Put "
                "the command "
                "after --.",
            .examples = {"helio init --worker-gpu 1 -- python train.py", "helio init --serve app:model"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.optional_argument(
        "FILE", file_,
        "The file to write in this folder: job.yaml or service.yaml by default, - for standard output");
    flags.trailing(command_);
    flags.option("--name", name_, "NAME", "The job's or the service's name; the folder's by default");
    flags.option("--serve", import_path_, "MODULE:APP",
                 "Write a RayService for this Ray Serve application, instead of a RayJob");
    sizing_.declare_cluster(flags);
  }

  /// Without a command, the folder's only script is the obvious one.
  [[nodiscard]] std::string entrypoint() const {
    if (!command_.empty()) return command_line_of(command_);
    Strings scripts;
    for (const fs::directory_entry& entry : fs::directory_iterator(".")) {
      if (entry.path().extension() == ".py") scripts.push_back(entry.path().filename());
    }
    const std::string script = scripts.size() == 1 ? scripts.front() : "main.py";
    print_note(fmt::format(
        "The entrypoint is python {}; for another, edit the file or give a command after --", script));
    return "python " + shell_word(script);
  }

  Task<int> perform() override {
    const bool serves = !import_path_.empty();
    if (serves && !command_.empty()) throw UsageError("give --serve or a command, not both");
    if (file_.empty()) file_ = serves ? "service.yaml" : "job.yaml";
    if (file_ != "-" && !fs::equivalent(fs::absolute(file_).parent_path(), "."))
      throw UsageError("{} is not in this folder, where the manifest's paths would start", file_);
    if (file_ != "-" && fs::exists(fs::symlink_status(file_)))
      throw Error("{} exists already; remove it, or name another file", file_);
    if (sizing_.names_templates()) co_await sizing_.fetch_templates(flags(), client(), ns());
    const auto project = run::Project::in(fs::current_path());
    const std::string name = name_.empty() ? project.name : name_;
    const model::ClusterSizing sizing = project.fit(sizing_.sizing());
    const Json cluster = model::cluster_spec(sizing);
    Json object = serves ? service_for(project, name, import_path_, cluster)
                         : job_for(project, name, entrypoint(), cluster);
    if (!serves) value_at(object, {"spec", "shutdownAfterJobFinishes"}) = true;
    check_generated(object);
    warn_if_open(sizing);
    print_note(project.summary());
    if (file_ == "-") {
      print_result(commented_yaml(object, "FILE"));
      co_return 0;
    }
    constexpr mode_t kAsUmaskAllows = 0666;
    os::write_all(os::create_file(file_, kAsUmaskAllows).get(), commented_yaml(object, file_));
    print_note(fmt::format("Wrote {0}. To run it: helio run {0}", shell_word(file_)));
    co_return 0;
  }

  std::string file_;
  Strings command_;
  std::string name_;
  std::string import_path_;
  SizingFlags sizing_;
};

}  // namespace

void add_init(Verbs& verbs) { verbs.push_back(std::make_unique<Init>()); }

}  // namespace helio::cli
