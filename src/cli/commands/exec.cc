#include "cli/kube_verb.h"
#include "model/kinds.h"
#include "remote/exec/copy.h"
#include "remote/objects.h"

namespace helio::cli {
namespace {

constexpr const char* kNodeHelp = "Use this Pod instead of the head; helio get node lists them";

class Exec final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "exec",
            .summary = "Open a shell on a cluster's head, or run a command there",
            .footer = "Put the command after --. Its exit code becomes this command's.",
            .examples = {"helio exec rayjob/sweep",
                         "helio exec demo --node demo-gpus-worker-x7k2p -- nvidia-smi"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("REF", reference_, kReferenceHelp);
    flags.option("--node", node_, "POD", kNodeHelp);
    flags.trailing(command_);
    // As kubectl users type them. The input and the terminal are always passed on.
    flags.ignored_toggle("-i,--stdin");
    flags.ignored_toggle("-t,--tty");
  }

  Task<int> perform() override {
    const remote::Container node = co_await remote::find_node(
        client(), remote::parse_reference(reference_, ns(), model::kRayCluster), node_);
    // One word is a line for the shell, as it is for a job.
    if (command_.size() == 1) command_.insert(command_.begin(), {"bash", "-c"});
    if (command_.empty()) command_ = {"bash"};
    co_return co_await remote::run_attached(client(), node, command_, console);
  }

  std::string reference_;
  std::string node_;
  Strings command_;
};

class Copy final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "cp",
            .summary = "Copy a file or a folder to or from a cluster's head",
            .footer =
                "Write the cluster's side as REF:PATH, where REF is a cluster's name, rayjob/NAME or "
                "rayservice/NAME.\n"
                "Start a local path with ./ if it has a colon. Files of the same name are overwritten.",
            .examples = {"helio cp texts rayjob/sweep:/data", "helio cp rayjob/sweep:/data/model.pt ."}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("SOURCE", source_, "A local path, or REF:PATH");
    flags.argument("TARGET", target_, "REF:PATH, or a local path");
    flags.option("--node", node_, "POD", kNodeHelp);
    flags.ignored_toggle("-r,--recursive");
  }

  static bool is_remote(const std::string& place) {
    return contains(place, ":") && !place.starts_with('.') && !place.starts_with('/');
  }

  Task<int> perform() override {
    const bool is_download = is_remote(source_);
    if (is_download == is_remote(target_))
      throw UsageError("exactly one of SOURCE and TARGET must be on a cluster, written as REF:PATH");
    const std::string& place = is_download ? source_ : target_;
    const size_t colon = place.find(':');
    const std::string path = colon + 1 == place.size() ? "." : place.substr(colon + 1);
    const ObjectRef ref = remote::parse_reference(place.substr(0, colon), ns(), model::kRayCluster);
    const remote::Container node = co_await remote::find_node(client(), ref, node_);
    Task<remote::Copied> copying = is_download ? remote::copy_from(client(), node, path, target_, console)
                                               : remote::copy_to(client(), node, source_, path, console);
    const remote::Copied copied = co_await std::move(copying);
    if (!copied.skipped.empty())
      print_note("Left out, since they are neither files nor folders: " +
                 abbreviate(join(copied.skipped, ", "), 1000));
    print_note(fmt::format("Copied {} ({}) to {}", counted(copied.files, "file"), format_bytes(copied.bytes),
                           copied.target));
    co_return 0;
  }

  std::string source_;
  std::string target_;
  std::string node_;
};

}  // namespace

void add_exec_verbs(Verbs& verbs) {
  verbs.push_back(std::make_unique<Exec>());
  verbs.push_back(std::make_unique<Copy>());
}

}  // namespace helio::cli
