#include "akash/import.h"

#include "cli/manifest_file.h"
#include "cli/terminal.h"
#include "cli/verb.h"

namespace helio::cli {
namespace {

class Import final : public Verb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "import",
            .summary = "Convert an Akash SDL to a RayCluster manifest, and print it",
            .footer = "If the SDL has a token or a registry password, Secrets for them are printed too.",
            .examples = {"helio import deploy.yaml --name demo > cluster.yaml"}};
  }

  void declare(Flags& flags) override {
    flags.argument("FILE", file_, "An SDL, or - for standard input");
    flags.option("--name", name_, "NAME", "The RayCluster's name");
    flags.choice("-o,--output", format_, {"yaml", "json"}, "Output format; JSON prints one List");
  }

  int run(const StringMap& /*environment*/) override {
    const Input input = read_input(file_);
    const std::optional<akash::SdlFile> sdl = akash::read_sdl(input.text, input.name);
    if (!sdl) {
      model::Findings findings = model::read_manifest(input.text, input.name).findings;
      std::erase_if(findings, [](const model::Finding& one) { return one.problem.rule != "syntax"; });
      if (!report(findings)) return 1;
      throw Error("{} is not an SDL, which has services, profiles and deployment", input.name);
    }
    const model::Manifest manifest = akash::import_sdl(*sdl, name_);
    if (!report(manifest.findings)) return 1;
    std::vector<Json> objects(1, manifest.ray_objects.front().json);
    for (const model::ManifestObject& secret : manifest.other_objects) objects.push_back(secret.json);
    print_objects(objects, format_);
    return 0;
  }

 private:
  std::string file_;
  std::string name_ = kImportedName;
  std::string format_ = "yaml";
};

}  // namespace

void add_import(Verbs& verbs) { verbs.push_back(std::make_unique<Import>()); }

}  // namespace helio::cli
