#include "cli/manifest_file.h"
#include "cli/terminal.h"
#include "cli/verb.h"
#include "local/prepare.h"

namespace helio::cli {
namespace {

class Run final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {"run", "Run a RayJob, or keep a RayService or a RayCluster up, on this machine",
            "The job's output goes to standard output, and its exit code becomes this command's."};
  }

  void declare(Flags& flags) override {
    flags.argument("FILE", file_, "A manifest, or - for standard input");
    flags.option("--ray", ray_, "PATH",
                 "The ray program; else the one on PATH, else rayVersion is installed");
    flags.option("--name", choices_.name, "NAME", "Which object to run, if the file has several");
    flags.count("--max-workers", choices_.max_workers, "Start no more worker nodes than this");
  }

  int run(const StringMap& environment) override {
    const auto manifest = load_manifest(file_);
    if (!manifest) return 1;
    // A pipe, such as /dev/stdin, has no folder of its own.
    const bool in_folder =
        file_ != "-" && std::filesystem::is_regular_file(file_) && !file_.starts_with("/dev/");
    choices_.manifest_folder =
        in_folder ? std::filesystem::absolute(file_).parent_path() : std::filesystem::current_path();
    local::Preparation prepared = local::prepare(*manifest, choices_, os::inspect_machine(), environment);
    if (!report(prepared.findings)) return 1;
    if (!prepared.meaningless_fields.empty()) {
      print_note("These mean nothing on this machine, and are ignored: " +
                 join(prepared.meaningless_fields, ", "));
    }
    prepared.run.ray_program = ray_;
    const local::Console console{.note = print_note, .output = STDOUT_FILENO};
    return os::block_on(local::run_locally(prepared.run, environment, console));
  }

 private:
  std::string file_;
  std::string ray_;
  local::RunChoices choices_;
};

}  // namespace

std::unique_ptr<Verb> run_verb() { return std::make_unique<Run>(); }

}  // namespace helio::cli
