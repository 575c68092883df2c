#include "base/formats/table.h"
#include "cli/history/verb.h"
#include "cli/terminal.h"
#include "history/report.h"
#include "inspect/report.h"
#include "model/kinds.h"
#include "remote/objects.h"
#include "remote/progress.h"
#include "remote/reports/evidence.h"
#include "remote/reports/stuck.h"

namespace helio::cli {
namespace {

Color color_for(const std::string& outlook) {
  if (outlook == "well") return Color::kGreen;
  return outlook == "waiting" || outlook == "ended" ? Color::kYellow : Color::kRed;
}

class Why final : public HistoryVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "why",
            .summary = "Explain why a cluster, job or service is waiting, stuck or failed, and what to do",
            .footer = "For one that is gone, the answer comes from the history.",
            .examples = {"helio why train", "helio why rayservice/chat -o json", "helio why -A"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.optional_argument("REF", reference_,
                            "A name, a run's id, or KIND/NAME where KIND is raycluster, rayjob or "
                            "rayservice. Without one, all that is stuck is listed");
    flags.toggle("-A,--all-namespaces", is_everywhere_, "List what is stuck in all namespaces");
    flags.choice("-o,--output", format_, {"json", "yaml"}, "Output format; one screen of text by default");
    declare_target(flags);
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

  Task<Json> report_from_history(history::Record run) {
    history::Catalog* runs = co_await catalog();
    co_return co_await recorded_report(*runs, std::move(run));
  }

  Task<Json> report_on(Json object) {
    inspect::Evidence evidence = co_await remote::gather_evidence(client(), std::move(object));
    // The history has more to say about a job whose cluster is gone.
    if (const ObjectRef ref = ObjectRef::of(evidence.object);
        evidence.cluster.is_null() && JsonView(evidence.object)["status"]["endTime"].exists()) {
      const history::Query query{.name = ref.name, .object_uid = history::job_uid_of(evidence.object)};
      std::optional<history::Record> run = co_await glance_at_run(query);
      if (run && run->ended_at && remote::job_has_ended(evidence.object))
        co_return co_await report_from_history(std::move(*run));
    }
    co_await remote::ask_ray(client(), evidence, environment());
    co_return inspect::report(evidence);
  }

  Task<int> list_stuck() {
    constexpr size_t kMaxCauseBytes = 160;
    if (is_local())
      throw UsageError("name a run; helio history --on local --failed lists those that have failed");
    const std::string where = is_everywhere_ ? "" : ns();
    const std::vector<Json> reports = co_await remote::reports_on_unwell(client(), where);
    JsonArray stuck;
    std::vector<Strings> rows = {{"NAMESPACE", "NAME", "REASON", "CAUSE"}};
    int64_t waiting = 0;
    for (const JsonView report : reports) {
      waiting += report["outlook"].text() == "waiting" ? 1 : 0;
      if (report["outlook"].text() != "stuck") continue;
      stuck.push_back(report.json());
      rows.push_back({report["namespace"].text(),
                      to_lower(report["kind"].text()) + "/" + report["name"].text(), report["reason"].text(),
                      abbreviate(replace_all(report["cause"].text(), "\n", " "), kMaxCauseBytes)});
    }
    if (!format_.empty()) {
      print_object(JsonObject{{"items", stuck}}, format_);
      co_return 0;
    }
    if (!stuck.empty()) print_result(TableWriter().lines(rows));
    print_note(
        fmt::format("{} stuck, and {} waiting{}", stuck.size(), waiting,
                    stuck.empty() ? "" : as_invoked(". For the next step: helio why -n NAMESPACE NAME")));
    co_return 0;
  }

  Task<int> perform() override {
    if (is_everywhere_ && !reference_.empty()) throw UsageError("give a name or -A, not both");
    if (reference_.empty()) co_return co_await list_stuck();
    const history::Query query = query_for(reference_, {});
    Found found = co_await find_live_or_recorded(query, std::bind_front(&Why::find, this));
    Task<Json> making =
        found.run ? report_from_history(std::move(*found.run)) : report_on(std::move(found.object));
    Json report = co_await std::move(making);
    value_at(report, {"nextStep"}) = as_invoked(JsonView(report)["nextStep"].text());
    if (format_.empty()) {
      print_screen(report);
    } else {
      print_object(report, format_);
    }
    co_return 0;
  }

  void print_screen(JsonView report) const {
    const std::string outlook = report["outlook"].text();
    std::string screen =
        paint(printable(fmt::format("{} {} {} {}: {}", report["kind"].text(), report["name"].text(),
                                    is_one_of(outlook, {"failed", "ended"}) ? "has" : "is", outlook,
                                    report["reason"].text())),
              color_for(outlook), environment()) +
        "\n";
    screen += printable(replace_all(report["cause"].text(), "\n", " ")) + "\n";
    if (const std::string next = report["nextStep"].text(); !next.empty())
      screen += fmt::format("{} {}\n", paint("Next:", Color::kBold, environment()), printable(next));
    for (const auto& section : report["details"].members()) {
      std::vector<Strings> rows;
      for (const JsonView row : JsonView(section.value()).items()) {
        if (!row.items().empty()) rows.emplace_back(row.texts()).at(0).insert(0, "  ");
      }
      screen += fmt::format("\n{}\n{}", paint(printable(section.key()), Color::kBold, environment()),
                            TableWriter().lines(rows));
    }
    print_result(screen);
  }

  std::string reference_;
  std::string format_;
  bool is_everywhere_ = false;
};

}  // namespace

void add_why(Verbs& verbs) { verbs.push_back(std::make_unique<Why>()); }

}  // namespace helio::cli
