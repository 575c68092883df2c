#include <iostream>

#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "model/kinds.h"
#include "remote/objects.h"

namespace helio::cli {
namespace {

bool user_agrees(const std::string& question) {
  print_result(question + " (y/yes/n/no) ");
  std::string answer;
  std::getline(std::cin, answer);
  answer = to_lower(trim(answer));
  return answer == "y" || answer == "yes";
}

class Delete final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override { return {"delete", "Delete clusters, jobs or services"}; }

 private:
  void declare_own(Flags& flags) override {
    flags.arguments("REF", references_, kReferenceHelp);
    flags.toggle("-y,--yes", is_sure_, "Do not ask");
  }

  Task<int> perform() override {
    if (references_.empty()) throw UsageError("name what to delete");
    std::vector<ObjectRef> doomed;
    Strings names;
    for (const std::string& text : references_)
      names.push_back(
          remote::reference_to(doomed.emplace_back(remote::parse_reference(text, ns(), model::kRayCluster))));
    if (!is_sure_ &&
        !user_agrees(printable(fmt::format("Delete {} in namespace {}?", join(names, ", "), ns())))) {
      print_result_line("Canceled deletion.");
      co_return 0;
    }
    for (const ObjectRef& ref : doomed) {
      co_await remote::remove(client(), ref);
      print_result_line(fmt::format("Deleted {} {}", to_lower(ref.kind), ref.name));
    }
    co_return 0;
  }

  Strings references_;
  bool is_sure_ = false;
};

}  // namespace

void add_delete(Verbs& verbs) { verbs.push_back(std::make_unique<Delete>()); }

}  // namespace helio::cli
