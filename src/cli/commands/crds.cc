#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "model/schema/crd.h"

namespace helio::cli {
namespace {

class Crds final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "crds",
            .summary = "Print the CustomResourceDefinitions",
            .examples = {"helio crds | kubectl apply --server-side -f -"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.toggle("--upgrade", upgrades_,
                 "Upgrade the installed ones instead, but not KubeRay's. The chart runs this");
    flags.choice("-o,--output", format_, {"yaml", "json"}, "Output format");
    flags.choice("--group", group_, {"all", "ray.io", "heliostat.dev"},
                 "Which API group to print; choose heliostat.dev if KubeRay's CRDs are installed");
  }

  Task<> upgrade(Json definition) {
    const ObjectRef ref = ObjectRef::of(definition);
    const std::optional<Json> stored = co_await client().get(ref);
    if (!stored || !model::is_our_definition(*stored)) {
      print_result_line(ref.name +
                        (stored ? " is not Heliostat's, and is left as it is" : " is not installed"));
      co_return;
    }
    co_await client().apply(std::move(definition));
    print_result_line(ref.name + " is up to date");
  }

  Task<int> perform() override {
    std::vector<Json> definitions;
    for (const model::Kind* kind : model::all_kinds()) {
      if (group_ == "all" || kind->api_version.starts_with(group_))
        definitions.push_back(model::custom_resource_definition(*kind));
    }
    if (!upgrades_) print_objects(definitions, format_);
    for (size_t i = 0; upgrades_ && i < definitions.size(); ++i) co_await upgrade(definitions[i]);
    co_return 0;
  }

  bool upgrades_ = false;
  std::string format_ = "yaml";
  std::string group_ = "all";
};

}  // namespace

void add_crds(Verbs& verbs) { verbs.push_back(std::make_unique<Crds>()); }

}  // namespace helio::cli
