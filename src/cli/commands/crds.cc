#include "cli/terminal.h"
#include "cli/verb.h"
#include "model/schema/crd.h"

namespace helio::cli {
namespace {

class Crds final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "crds",
            .summary = "Print the CustomResourceDefinitions",
            .examples = {"helio crds | kubectl apply --server-side -f -"}};
  }

  void declare(Flags& flags) override {
    flags.choice("-o,--output", format_, {"yaml", "json"}, "Output format");
    flags.choice("--group", group_, {"all", "ray.io", "heliostat.dev"},
                 "Which API group to print; choose heliostat.dev if KubeRay's CRDs are installed");
  }

  int run(const StringMap& /*environment*/) override {
    std::vector<Json> definitions;
    for (const model::Kind* kind : model::all_kinds()) {
      if (group_ == "all" || kind->api_version.starts_with(group_))
        definitions.push_back(model::custom_resource_definition(*kind));
    }
    print_objects(definitions, format_);
    return 0;
  }

 private:
  std::string format_ = "yaml";
  std::string group_ = "all";
};

}  // namespace

void add_crds(Verbs& verbs) { verbs.push_back(std::make_unique<Crds>()); }

}  // namespace helio::cli
