#include "cli/kube_verb.h"
#include "cli/manifest_file.h"
#include "preview/fields.h"
#include "remote/objects.h"

namespace helio::cli {
namespace {

class Replace final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "replace",
        .summary = "Give an object the spec, labels and annotations of an edited copy of it",
        .footer =
            "What the file lacks is removed, whoever has set it. If the file has metadata.generation, it is\n"
            "refused once the object's spec has changed. To see the effect first, use helio diff --replace.",
        .examples = {"helio replace -f edited.yaml"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.option("-f,--filename", file_, "FILE", "A manifest, or - for standard input; required");
  }

  Task<int> perform() override {
    if (file_.empty()) throw UsageError("name the manifest with -f");
    const std::optional<model::Manifest> manifest = load_manifest(file_);
    if (!manifest) co_return 1;
    if (!manifest->other_objects.empty())
      print_note("Only Ray's objects are replaced; for the others, use kubectl");
    for (const model::ManifestObject& object : manifest->ray_objects) {
      const ObjectRef named = ObjectRef::of(object.json);
      const ObjectRef ref = remote::ray_ref(named.kind, ns_for(named.ns), named.name);
      Json edited = object.to_create();
      copy_members(object["metadata"], {"uid", "generation"}, value_at(edited, {"metadata"}));
      const std::function<bool(Json&)> edit = [&](Json& live) {
        live = preview::replaced(live, edited);
        return true;
      };
      co_await remote::update(client(), ref, edit);
      print_result_line(remote::reference_to(ref) + " replaced");
    }
    co_return 0;
  }

  std::string file_;
};

}  // namespace

void add_replace(Verbs& verbs) { verbs.push_back(std::make_unique<Replace>()); }

}  // namespace helio::cli
