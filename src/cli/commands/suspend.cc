#include "cli/kube_verb.h"
#include "inspect/suspension.h"
#include "model/annotations.h"
#include "model/cluster/cluster.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "remote/progress.h"
#include "run/kubernetes/earlier_run.h"

namespace helio::cli {
namespace {

class Suspend final : public KubeVerb {
 public:
  explicit Suspend(bool suspends) : suspends_(suspends) {}

  [[nodiscard]] Help help() const override {
    if (!suspends_)
      return {.name = "resume",
              .summary = "Start a suspended cluster, job, service or schedule again",
              .examples = {"helio resume demo", "helio resume rayservice/chat"}};
    return {
        .name = "suspend",
        .summary = "Release the Pods of a cluster, job or service until it is resumed, or pause a schedule",
        .footer =
            "Whatever runs there is stopped, and files outside mounted storage are lost. A resumed job "
            "starts from its beginning.",
        .examples = {"helio suspend demo", "helio suspend rayservice/chat"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("REF", reference_, "A cluster's name, rayjob/NAME, rayservice/NAME or raycronjob/NAME");
  }

  Task<int> perform() override {
    ObjectRef ref = remote::parse_reference(reference_, ns(), model::kRayCluster);
    Json object = co_await remote::fetch(client(), ref);
    // Of a finished job, only its cluster is left to suspend.
    if (ref.kind == model::kRayJob && remote::job_has_ended(object)) {
      const run::Context context{environment(), console};
      if (suspends_)
        co_await run::kubernetes::save_unfetched_outputs(client(), object, run::OutputChoices().max_bytes,
                                                         context);
      const std::string name =
          co_await remote::resolve_cluster_name(client(), remote::reference_to(ref), ref.ns);
      ref = remote::ray_ref(model::kRayCluster, ref.ns, name);
      object = co_await remote::fetch(client(), ref);
    }
    if (const std::string why = inspect::why_not_switched(object, suspends_, place(ref.ns)); !why.empty())
      throw Error(why);
    Json changes;
    const JsonView spec = JsonView(object)["spec"];
    value_at(changes, {"spec"}) =
        suspends_ ? Json(JsonObject{{"suspend", true}}) : model::resuming_changes(spec);
    // A cluster that its user has suspended is not woken by a job.
    value_at(changes, {"metadata", "annotations", annotation::kSuspendedWhenIdle}) = nullptr;
    co_await client().patch(ObjectRef::of(object), std::move(changes));
    const char* word = suspends_ ? "Suspended" : "Resumed";
    const bool was_so = model::is_suspended(spec) == suspends_;
    print_result_line(was_so ? fmt::format("{} {} is {} suspended", to_lower(ref.kind), ref.name,
                                           suspends_ ? "already" : "not")
                             : fmt::format("{} {} {}", word, to_lower(ref.kind), ref.name));
    co_return 0;
  }

  bool suspends_;
  std::string reference_;
};

}  // namespace

void add_suspend_verbs(Verbs& verbs) {
  verbs.push_back(std::make_unique<Suspend>(/*suspends=*/true));
  verbs.push_back(std::make_unique<Suspend>(/*suspends=*/false));
}

}  // namespace helio::cli
