#include "base/kubernetes/quantity.h"
#include "cli/kube_verb.h"
#include "cli/listing_printer.h"
#include "cli/terminal.h"
#include "remote/templates.h"

namespace helio::cli {
namespace {

uint32_t whole_number(const std::string& text, std::string_view flag) {
  const int64_t number = parse_integer(text).value_or(-1);
  if (!std::in_range<uint32_t>(number)) throw UsageError("{}: {:?} is not a whole number from 0", flag, text);
  return static_cast<uint32_t>(number);
}

class GetTemplate final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "get template",
            .summary = "List compute templates",
            .aliases = {"templates"},
            .examples = {"helio get template", "helio get template p5 -o yaml"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.optional_argument("NAME", name_, "List only the one with this name");
    flags.toggle("-A,--all-namespaces", printer_.shows_namespace, "List them in all namespaces");
    printer_.declare(flags);
  }

  Task<int> perform() override {
    printer_.is_single = !name_.empty();
    const std::string scope = printer_.shows_namespace ? "" : ns();
    std::vector<Json> stored = co_await client().list(remote::all_templates(scope));
    std::erase_if(stored,
                  [&](const Json& one) { return !name_.empty() && ObjectRef::of(one).name != name_; });
    if (stored.empty() && !name_.empty())
      throw Error("compute template {} not found in {}", name_,
                  scope.empty() ? "any namespace" : "namespace " + scope);
    Strings unreadable;
    printer_.print(inspect::list_templates(stored, os::wall_now(), unreadable));
    for (const std::string& cause : unreadable) print_error(cause);
    co_return unreadable.empty() ? 0 : 1;
  }

  std::optional<Strings> suggest(const std::string& flag, const std::string& /*typed*/) override {
    return flag.empty() ? std::optional(template_names()) : std::nullopt;
  }

  std::string name_;
  ListingPrinter printer_;
};

class CreateTemplate final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "create template",
        .summary = "Save a node size under a name, for --head-template, --worker-template and the API server",
        .examples = {
            "helio create template p5 --cpu 96 --memory 1024Gi --gpu 8 --resource vpc.amazonaws.com/efa=32"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("NAME", name_, "The template's name");
    flags.option("--cpu", cpu_, "N", "The number of CPUs, a whole number");
    flags.option("--memory", memory_, "AMOUNT", "Memory, as a whole number and a unit");
    flags.option("--gpu", gpu_, "N", "The number of GPUs");
    flags.option("--gpu-accelerator", accelerator_, "RESOURCE",
                 "The GPUs' resource name, if it is not nvidia.com/gpu");
    flags.pairs("--resource", resources_, "Extended resources, such as vpc.amazonaws.com/efa=32");
    flags.repeated("--toleration", tolerations_, "KEY[=VALUE]:EFFECT", "A taint to tolerate; repeatable");
    flags.toggle("--dry-run", dry_run_, "Print the ConfigMap, and create nothing");
    flags.choice("-o,--output", format_, {"yaml", "json"}, "Output format for --dry-run");
  }

  model::ComputeTemplate described() {
    const size_t unit = memory_.find_first_not_of("0123456789");
    if (unit == 0 || unit == std::string::npos || memory_[unit] == '.' || !Quantity::parse(memory_))
      throw UsageError("--memory: {:?} is not a whole number and a unit, such as 4Gi or 1536Mi", memory_);
    model::ComputeTemplate made{.name = name_,
                                .ns = ns_if_configured(),
                                .cpu = whole_number(cpu_, "--cpu"),
                                .memory = whole_number(memory_.substr(0, unit), "--memory"),
                                .memory_unit = memory_.substr(unit),
                                .gpu = whole_number(gpu_, "--gpu"),
                                .gpu_accelerator = accelerator_};
    for (const auto& [resource, count] : resources_)
      made.extended_resources[resource] = whole_number(count, "--resource " + resource);
    for (const std::string& text : tolerations_) {
      if (made.tolerations.emplace_back(model::Toleration::parse(text)).effect.empty())
        throw UsageError("--toleration: {:?} needs an effect, as in nvidia.com/gpu:NoSchedule", text);
    }
    if (const Problems problems = made.check(); problems.has_errors())
      throw Error("the template is refused: {}", problems.summary());
    return made;
  }

  Task<int> perform() override {
    const Json config_map = described().config_map();
    if (dry_run_) {
      print_object(config_map, format_);
      co_return 0;
    }
    co_await client().create(config_map);
    print_result_line("Created compute template: " + name_);
    co_return 0;
  }

  std::string name_;
  std::string cpu_ = "2";
  std::string memory_ = "4Gi";
  std::string gpu_ = "0";
  std::string accelerator_;
  StringMap resources_;
  Strings tolerations_;
  std::string format_ = "yaml";
  bool dry_run_ = false;
};

}  // namespace

void add_template_verbs(Verbs& verbs) {
  verbs.push_back(std::make_unique<GetTemplate>());
  verbs.push_back(std::make_unique<CreateTemplate>());
}

}  // namespace helio::cli
