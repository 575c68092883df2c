#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "render/labels.h"

namespace helio::cli {
namespace {

/// The image's tag, followed by its digest if it has one.
std::string tag_of(const std::string& image) {
  const size_t name = image.rfind('/', image.find('@'));
  const size_t end = image.find_first_of(":@", name == std::string::npos ? 0 : name);
  return end == std::string::npos ? "latest" : image.substr(end + 1);
}

class Version final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "version",
            .summary = "Print the versions of this program and of the operator",
            .examples = {"helio version"}};
  }

 private:
  void declare_own(Flags& /*flags*/) override {}

  Task<int> perform() override {
    print_result("kubectl ray plugin version: " HELIO_VERSION "\n");
    try {
      const kube::Selection operators{
          "apps/v1", "Deployment", "",
          fmt::format("{} in (kuberay-operator,kuberay,heliostat)", render::label::kAppName)};
      const std::vector<Json> found = co_await client().list(operators);
      if (found.empty()) throw Error("there is none in any namespace");
      const JsonView deployment = found.front();
      const bool is_ours = deployment["metadata"]["labels"][render::label::kAppName].text() == "heliostat";
      print_result_line(
          fmt::format("{} operator version: {}", is_ours ? "Heliostat" : "KubeRay",
                      tag_of(deployment["spec"]["template"]["spec"]["containers"][0]["image"].text())));
    } catch (const Error& error) {
      print_line(fmt::format("Warning: cannot tell the operator's version: {}", error.what()));
    }
    co_return 0;
  }
};

}  // namespace

void add_version(Verbs& verbs) { verbs.push_back(std::make_unique<Version>()); }

}  // namespace helio::cli
