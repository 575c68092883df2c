#include <algorithm>

#include "cli/history/verb.h"
#include "cli/listing_printer.h"
#include "cli/terminal.h"
#include "history/index/selector.h"
#include "os/event_loop.h"
#include "remote/history/client.h"

namespace helio::cli {
namespace {

constexpr int64_t kMostRunsAtOnce = 10'000;

inspect::Listing listing_of(const std::vector<history::Record>& runs, Time now) {
  constexpr size_t kMaxCauseBytes = 100;
  inspect::Listing listing{.headings = {"NAMESPACE", "NAME", "KIND", "ATTEMPT", "OUTCOME", "EXIT", "REASON",
                                        "AGE", "TOOK", "RUN", "BY", "SIZE", "CAUSE"},
                           .wide_columns = 3,
                           .starts_with_namespace = true};
  for (const history::Record& run : runs) {
    const JsonView diagnosis = run.diagnosis;
    const bool has_reason = run.outcome != history::Outcome::kSucceeded;
    listing.rows.push_back(
        {run.name,
         run.id,
         run.id,
         run.to_summary(),
         {run.ns(), run.name, run.kind, std::to_string(run.attempt), std::string(to_string(run.outcome)),
          run.exit_code ? std::to_string(*run.exit_code) : "", has_reason ? diagnosis["reason"].text() : "",
          format_age(now - run.created_at), format_age(run.ended_at.value_or(now) - run.created_at), run.id,
          run.started_by, format_bytes(run.bytes), abbreviate(diagnosis["cause"].text(), kMaxCauseBytes)}});
  }
  return listing;
}

class HistoryList final : public HistoryVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "history list",
        .summary = "List runs, newest first, also those whose clusters are gone",
        .footer =
            "helio job logs, status, outputs and rerun, helio why and helio log take a run's name or id.\n"
            "To remove runs, see helio history delete --help.",
        .examples = {"helio history", "helio history -A --since 7d --failed",
                     "helio history train --on local -o json"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.optional_argument("NAME", name_, "List only the runs of this name");
    flags.toggle("-A,--all-namespaces", printer_.shows_namespace,
                 "List them in all namespaces whose logs you may read");
    flags.option("--since", since_, "TIME",
                 "Only runs of the last 7d or 12h, or since a date such as 2026-05-01");
    flags.toggle("--failed", only_failed_, "Only runs that have failed");
    flags.option("-l,--selector", selector_, "SELECTOR",
                 "Only runs with these labels, as in team=a,tier!=test");
    flags.option("--limit", limit_, "The most runs to list");
    printer_.declare(flags);
    declare_target(flags);
  }

  [[nodiscard]] history::Query query() const {
    if (limit_ < 1 || limit_ >= kMostRunsAtOnce)
      throw UsageError("--limit must be from 1 to {}", kMostRunsAtOnce - 1);
    history::Query query = name_.empty() ? history::Query() : query_for(name_, {});
    query.only_failed = only_failed_;
    query.selector = selector_;
    // One more shows whether the list is cut.
    query.limit = limit_ + 1;
    history::parse_selector(selector_);
    if (!since_.empty()) query.since = parse_since(since_);
    return query;
  }

  Task<> add_runs(history::Catalog& runs, const history::Query& query) {
    std::vector<history::Record> found = co_await runs.find(query);
    std::ranges::move(found, std::back_inserter(runs_));
    if (runs.is_partial()) print_note("The history's index is being rebuilt, so runs may be missing");
  }

  Task<int> perform() override {
    history::Query wanted = query();
    if (target_name.empty() && !has_kubeconfig()) {
      print_note("There is no kubeconfig, so these are the runs on this machine");
      target_name = "local";
    }
    if (!is_local() && !printer_.shows_namespace) wanted.ns = ns();
    const std::function<Task<>(history::Catalog&)> add = [&](history::Catalog& runs) {
      return add_runs(runs, wanted);
    };
    co_await visit_histories(printer_.shows_namespace, add);
    std::ranges::stable_sort(runs_, std::greater(), &history::Record::created_at);
    const bool is_cut = std::ssize(runs_) > limit_;
    if (is_cut) runs_.resize(static_cast<size_t>(limit_));
    printer_.print(listing_of(runs_, os::wall_now()));
    if (runs_.empty()) print_note("No runs were found");
    if (is_cut) print_note(fmt::format("These are the newest {}; for more, give --limit", limit_));
    co_return 0;
  }

  std::string name_;
  std::string since_;
  std::string selector_;
  bool only_failed_ = false;
  int64_t limit_ = 100;
  ListingPrinter printer_;
  std::vector<history::Record> runs_;
};

class HistoryDelete final : public HistoryVerb {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "history delete",
            .summary = "Delete runs from the history, with their logs, code and output files",
            .footer = "On Kubernetes this needs the right to delete RayJobs in the namespace.",
            .examples = {"helio history delete run-3f9a1c2b7d4e", "helio history delete train --all --yes"}};
  }

 private:
  void declare_own(Flags& flags) override {
    flags.arguments("RUN", names_, "A run's id, or a name, which means its newest run");
    flags.toggle("--all", takes_all_, "Delete every run of each name that has ended");
    flags.toggle("-y,--yes", is_sure_, "Do not ask for confirmation");
    declare_target(flags);
  }

  Task<std::vector<history::Record>> choose(std::string name) {
    history::Query query = query_for(name, {});
    std::vector<history::Record> runs(1);
    runs.front() = co_await require_run(query);
    if (takes_all_) {
      query.ns = runs.front().ns();
      query.limit = kMostRunsAtOnce;
      history::Catalog* all = co_await catalog();
      runs = co_await all->find(query);
    }
    std::erase_if(runs, [](const history::Record& run) { return !run.ended_at; });
    if (runs.empty()) throw Error("{} is still going, so it stays in the history", name);
    co_return runs;
  }

  Task<int> perform() override {
    if (names_.empty()) throw UsageError("name the runs to delete");
    std::map<std::string, history::Record> runs;
    for (const std::string& name : names_) {
      const std::vector<history::Record> chosen = co_await choose(name);
      for (const history::Record& run : chosen) runs.emplace(run.id, run);
    }
    if (!is_sure_ &&
        !user_agrees(printable(fmt::format("Delete {} of {}, with all logs and files?",
                                           counted(std::ssize(runs), "run"), join(names_, ", "))))) {
      print_result_line("Canceled deletion.");
      co_return 0;
    }
    history::Catalog* all = co_await catalog();
    for (const auto& run : runs) {
      co_await all->remove(run.second);
      print_result_line(fmt::format("Deleted {} of {} {}", run.first, run.second.kind, run.second.name));
      for (const std::string& id : run.second.clusters) {
        const std::optional<history::Record> cluster = co_await all->load(run.second.scope, id);
        if (cluster && !runs.contains(id))
          print_note(
              fmt::format("What its tasks printed stays in {}, the run of cluster {}", id, cluster->name));
      }
    }
    co_return 0;
  }

  Strings names_;
  bool takes_all_ = false;
  bool is_sure_ = false;
};

}  // namespace

void add_history_verbs(Verbs& verbs) {
  verbs.push_back(std::make_unique<HistoryList>());
  verbs.push_back(std::make_unique<HistoryDelete>());
}

}  // namespace helio::cli
