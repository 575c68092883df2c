#include "cli/flags/output_flags.h"
#include "cli/kube_verb.h"
#include "cli/manifest_file.h"
#include "cli/terminal.h"
#include "model/runnable.h"
#include "run/kubernetes/job_lifetime.h"
#include "run/kubernetes/target.h"
#include "run/local/target.h"
#include "run/loop.h"

namespace helio::cli {
namespace {

constexpr const char* kLocalFlags = "On this machine";

class Run final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "run",
            .summary = "Run a RayJob, RayService or RayCluster from a file, on this machine or on Kubernetes",
            .footer =
                "A job's output goes to standard output, its files are saved, and its exit code becomes this "
                "command's.\n"
                "A service or a cluster stays up until Ctrl-C. Whatever was started is removed when the "
                "command ends.",
            .examples = {"helio run job.yaml", "helio run job.yaml --on kubernetes -n team"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("FILE", file_, "A manifest or an Akash SDL, or - for standard input");
    flags.choice("--on", target_, {"local", "kubernetes"}, "Where to run it");
    flags.option("--name", name_, "NAME", "Which object to run, if the file has several");
    outputs_.declare_optional(flags);
    flags.heading(kLocalFlags);
    flags.option(
        "--ray", ray_, "PATH",
        "The ray program to use; by default the one on PATH, or else the manifest's rayVersion is installed");
    flags.count("--max-workers", max_workers_, "Start at most this many workers");
  }

  Task<int> perform() override {
    const bool is_local = target_ == "local";
    const Strings misplaced = flags().given_under(is_local ? KubeFlags::kHeading : kLocalFlags);
    if (!misplaced.empty())
      throw UsageError("{} is for --on {}", misplaced.front(), is_local ? "kubernetes" : "local");
    const auto manifest = load_manifest(file_);
    if (!manifest) co_return 1;
    Task<int> run = is_local ? run_here(*manifest) : run_there(*manifest);
    co_return co_await std::move(run);
  }

  /// A pipe, such as /dev/stdin, has no folder of its own.
  [[nodiscard]] os::Path manifest_folder() const {
    const bool in_folder =
        file_ != "-" && std::filesystem::is_regular_file(file_) && !file_.starts_with("/dev/");
    return in_folder ? std::filesystem::absolute(file_).parent_path() : std::filesystem::current_path();
  }

  Task<int> execute(run::Run& planned, std::unique_ptr<run::Target> target) {
    planned.outputs = outputs_.choices();
    if (planned.job) run::describe_uploads(planned.job->packages, console);
    if (planned.service) run::describe_uploads(planned.service->packages, console);
    co_return co_await run::execute(planned, *target);
  }

  Task<int> run_here(const model::Manifest& manifest) {
    auto prepared = run::local::prepare(manifest, {name_, max_workers_, manifest_folder()},
                                        os::inspect_machine(), environment());
    if (!report(prepared.findings)) co_return 1;
    if (!prepared.meaningless_fields.empty())
      print_note("These mean nothing on this machine, and are ignored: " +
                 join(prepared.meaningless_fields, ", "));
    const run::Context context{environment(), console};
    co_return co_await execute(prepared.run, run::local::new_cluster(prepared, ray_, context));
  }

  Task<int> run_there(const model::Manifest& manifest) {
    const std::string where = ns_for(model::object_to_run(manifest, name_)["metadata"]["namespace"].text());
    auto prepared = run::kubernetes::prepare(manifest, {name_, where, manifest_folder()}, environment());
    if (!report(prepared.findings)) co_return 1;
    if (!prepared.left_out.empty())
      print_note("These are not created; apply them first if they are needed: " +
                 join(prepared.left_out, ", "));
    if (!outputs_.choices().are_wanted) run::kubernetes::stop_keeping_outputs(prepared.object);
    const run::Context context{environment(), console};
    co_return co_await execute(prepared.run, run::kubernetes::new_cluster(client(), prepared, context));
  }

  std::string file_;
  std::string target_ = "local";
  std::string name_;
  std::string ray_;
  std::optional<int64_t> max_workers_;
  OutputFlags outputs_;
};

}  // namespace

void add_run(Verbs& verbs) { verbs.push_back(std::make_unique<Run>()); }

}  // namespace helio::cli
