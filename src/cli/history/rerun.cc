#include "cli/history/replay.h"
#include "cli/job/run_verb.h"
#include "cli/manifest_file.h"

namespace helio::cli {
namespace {

class JobRerun final : public RunVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "job rerun",
            .summary = "Run a job from the history again, with the code and the cluster that it had",
            .footer =
                "It then goes on as helio run does. A command after -- replaces the job's own.\n"
                "The history keeps no secret values, so give those again.",
            .examples = {"helio job rerun train",
                         "helio job rerun train --secret HF_TOKEN -- python train.py --epochs 9",
                         "helio job rerun sweep --on local"}};
  }

 protected:
  Task<std::optional<model::Manifest>> load() override {
    const history::Query query = query_for(file, job_kinds());
    const history::Record run = co_await require_run(query);
    if (!run.is_job()) throw Error("{} is a {}, and only a job can be run again", file, run.kind);
    history::Catalog* runs = co_await catalog();
    const ReplayChoices choices{settings, request_flags.has_command(), !request_flags.working_dir().empty(),
                                is_local() ? nullptr : &client()};
    Replay replay = co_await load_replay(*runs, run, choices);
    packed_code = std::move(replay.code);
    entrypoint_memory = std::move(replay.entrypoint_memory);
    for (const auto& [path, source] : run.mounts) {
      if (std::ranges::count(settings.mounts, path, &run::Mount::path) == 0)
        settings.mounts.push_back({source, path});
    }
    folder = std::filesystem::current_path();
    std::string text;
    for (const Json& object : replay.objects) text += to_json_text(object) + "\n";
    model::Manifest manifest = model::read_manifest(text, run.id);
    if (model::has_errors(manifest.findings) && !report(manifest.findings)) co_return std::nullopt;
    co_return manifest;
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("JOB", file, "A job's name, which means its newest run, or a run's id");
    flags.choice("--on", target_name, {"kubernetes", "local", "akash"},
                 "Where it ran, and runs again; local means this machine");
    flags.option("--name", name, "NAME", "The new run's name; by default the old one's");
    declare_settings(flags);
    declare_job(flags);
  }
};

}  // namespace

void add_job_rerun(Verbs& verbs) { verbs.push_back(std::make_unique<JobRerun>()); }

}  // namespace helio::cli
