#include "base/formats/table.h"
#include "cli/kube_verb.h"
#include "cli/terminal.h"
#include "inspect/diagnosis.h"
#include "inspect/report.h"
#include "model/kinds.h"
#include "remote/evidence.h"
#include "remote/objects.h"

namespace helio::cli {
namespace {

using Outlook = inspect::Diagnosis::Outlook;

std::pair<std::string, Color> word_for(Outlook outlook) {
  if (outlook == Outlook::kWell) return {"well", Color::kGreen};
  if (outlook == Outlook::kFailed) return {"failed", Color::kRed};
  return outlook == Outlook::kWaiting ? std::pair("waiting", Color::kYellow)
                                      : std::pair("stuck", Color::kRed);
}

class Why final : public KubeVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "why",
            .summary = "Explain why a cluster, job or service is waiting, stuck or failed, and what to do",
            .examples = {"helio why train", "helio why rayservice/chat -o json"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.argument("REF", reference_, "A name, or KIND/NAME where KIND is raycluster, rayjob or rayservice");
    flags.choice("-o,--output", format_, {"json", "yaml"}, "Output format; one screen of text by default");
  }

  Task<Json> find() {
    const ObjectRef ref = remote::parse_reference(reference_, ns(), model::kRayCluster);
    if (ref.kind == model::kRayCronJob)
      throw Error("a RayCronJob only makes RayJobs; ask about one of those, which helio job list shows");
    if (ref.kind == model::kRayClusterPool)
      throw Error(
          "a pool only makes RayClusters; ask about one of those: helio get cluster -l heliostat.dev/pool={}",
          ref.name);
    if (contains(reference_, "/")) co_return co_await remote::fetch(client(), ref);
    const std::vector<Json> found = co_await remote::find_namesakes(client(), ref.ns, ref.name);
    for (size_t i = 1; i < found.size(); ++i) {
      const ObjectRef other = ObjectRef::of(found[i]);
      print_note(fmt::format("There is also a {} of this name; see helio why {}{}", other.kind,
                             remote::reference_to(other), place(ref.ns)));
    }
    if (!found.empty()) co_return found.front();
    throw remote::NotFound("{} not found in namespace {}, as a RayCluster, a RayJob or a RayService",
                           ref.name, ref.ns);
  }

  Task<int> perform() override {
    Json object = co_await find();
    inspect::Evidence evidence = co_await remote::gather_evidence(client(), std::move(object));
    co_await remote::ask_ray(client(), evidence, environment());
    inspect::Diagnosis diagnosis = inspect::diagnose(evidence);
    diagnosis.next_step = as_invoked(diagnosis.next_step);
    if (format_.empty()) {
      print_screen(evidence, diagnosis);
    } else {
      print_object(as_json(evidence, diagnosis), format_);
    }
    co_return 0;
  }

  void print_screen(const inspect::Evidence& evidence, const inspect::Diagnosis& diagnosis) const {
    const ObjectRef ref = ObjectRef::of(evidence.object);
    const auto [word, color] = word_for(diagnosis.outlook);
    std::string screen =
        paint(fmt::format("{} {} {} {}: {}", ref.kind, ref.name,
                          diagnosis.outlook == Outlook::kFailed ? "has" : "is", word, diagnosis.reason),
              color, environment()) +
        "\n";
    screen += printable(replace_all(diagnosis.cause, "\n", " ")) + "\n";
    if (!diagnosis.next_step.empty())
      screen +=
          fmt::format("{} {}\n", paint("Next:", Color::kBold, environment()), printable(diagnosis.next_step));
    for (inspect::Section& section : inspect::summarize(evidence)) {
      for (Strings& row : section.rows) row.front().insert(0, "  ");
      screen += fmt::format("\n{}\n{}", paint(section.title, Color::kBold, environment()),
                            TableWriter().lines(section.rows));
    }
    print_result(screen);
  }

  static Json as_json(const inspect::Evidence& evidence, const inspect::Diagnosis& diagnosis) {
    const ObjectRef ref = ObjectRef::of(evidence.object);
    Json json = JsonObject{{"kind", ref.kind},
                           {"namespace", ref.ns},
                           {"name", ref.name},
                           {"outlook", word_for(diagnosis.outlook).first},
                           {"reason", diagnosis.reason},
                           {"cause", diagnosis.cause},
                           {"nextStep", diagnosis.next_step}};
    for (const inspect::Section& section : inspect::summarize(evidence)) {
      for (const Strings& row : section.rows)
        array_at(json, {"details", section.title}).emplace_back(to_json(row));
    }
    return json;
  }

  std::string reference_;
  std::string format_;
};

}  // namespace

void add_why(Verbs& verbs) { verbs.push_back(std::make_unique<Why>()); }

}  // namespace helio::cli
