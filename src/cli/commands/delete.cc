#include <iostream>

#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "model/kinds.h"
#include "remote/deletion.h"
#include "remote/objects.h"
#include "remote/templates.h"
#include "run/kubernetes/job_lifetime.h"

namespace helio::cli {
namespace {

constexpr std::string_view kTemplatePrefix = "template/";

bool is_template(const ObjectRef& ref) { return ref.kind == "ConfigMap"; }

std::string noun_of(const ObjectRef& ref) { return is_template(ref) ? "template" : to_lower(ref.kind); }

bool user_agrees(const std::string& question) {
  print_result(question + " (y/yes/n/no) ");
  std::string answer;
  std::getline(std::cin, answer);
  answer = to_lower(trim(answer));
  return answer == "y" || answer == "yes";
}

class Delete final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "delete",
            .summary = "Delete clusters, jobs, services, schedules, pools or compute templates",
            .examples = {"helio delete demo", "helio delete rayjob/train rayservice/chat --yes"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.arguments(
        "REF", references_,
        "A cluster's name, or KIND/NAME where KIND is rayjob, rayservice, raycronjob, pool or template");
    flags.toggle("-y,--yes", is_sure_, "Do not ask for confirmation");
  }

  Task<> remind_of_outputs(ObjectRef ref) {
    if (ref.kind != model::kRayJob) co_return;
    const std::optional<Json> job = co_await client().get(ref);
    if (!job) co_return;
    const std::string reminder = co_await run::kubernetes::reminder_of_outputs(client(), *job);
    print_note(is_sure_ && !reminder.empty()
                   ? "Deleting any output files that were not fetched from RayJob " + ref.name
                   : reminder);
  }

  Task<int> perform() override {
    if (references_.empty()) throw UsageError("name what to delete");
    std::vector<ObjectRef> to_delete;
    Strings names;
    for (const std::string& text : references_) {
      const ObjectRef& ref = to_delete.emplace_back(
          text.starts_with(kTemplatePrefix) ? remote::template_ref(ns(), text.substr(kTemplatePrefix.size()))
                                            : remote::parse_reference(text, ns(), model::kRayCluster));
      names.push_back(noun_of(ref) + "/" + ref.name);
    }
    for (const ObjectRef& ref : to_delete) co_await remind_of_outputs(ref);
    if (!is_sure_ &&
        !user_agrees(printable(fmt::format("Delete {} in namespace {}?", join(names, ", "), ns())))) {
      print_result_line("Canceled deletion.");
      co_return 0;
    }
    std::vector<ObjectRef> lingering;
    // Request every deletion before waiting for any, so that a slow one does not keep the others running.
    for (ObjectRef& ref : to_delete) {
      if (is_template(ref)) {
        co_await remote::remove_template(client(), ref);
        print_result_line("Deleted template " + ref.name);
        continue;
      }
      const Json object = co_await remote::fetch(client(), ref);
      ref = ObjectRef::of(object);
      const std::optional<Json> left = co_await client().remove(ref, "");
      if (left) {
        lingering.push_back(ref);
      } else {
        print_result_line(fmt::format("Deleted {} {}", noun_of(ref), ref.name));
      }
    }
    for (const ObjectRef& ref : lingering) {
      const std::string holdup = co_await remote::remove_and_wait(client(), ref, environment(), console);
      print_result_line(holdup.empty() ? fmt::format("Deleted {} {}", noun_of(ref), ref.name)
                                       : fmt::format("{} {} {}", noun_of(ref), ref.name, holdup));
    }
    co_return 0;
  }

  Strings references_;
  bool is_sure_ = false;
};

}  // namespace

void add_delete(Verbs& verbs) { verbs.push_back(std::make_unique<Delete>()); }

}  // namespace helio::cli
