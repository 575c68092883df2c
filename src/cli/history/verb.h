#pragma once

#include "cli/kube_verb.h"
#include "history/catalog.h"
#include "history/local.h"

namespace helio::cli {

/// A verb that may read the run history: the recorder's on Kubernetes, or this machine's.
class HistoryVerb : public KubeVerb {
 protected:
  /// Declares --on.
  void declare_target(Flags& flags);
  /// Whether the history is this machine's, which also has the runs on Akash.
  [[nodiscard]] bool is_local() const { return is_one_of(target_name, {"local", "akash"}); }

  /// The history of the chosen namespace. Throws remote::NoHistory if there is none to ask.
  Task<history::Catalog*> catalog();
  /// Calls `visit` with that history or, if `is_everywhere`, with each that the user can reach.
  Task<> visit_histories(bool is_everywhere, std::function<Task<>(history::Catalog&)> visit);

  /// The whole record of the newest run that matches, or nothing if none does or the history cannot be read.
  Task<std::optional<history::Record>> look_up_run(history::Query query);
  /// Like `look_up_run`, but gives up after a few seconds. For a verb that can do without the history.
  Task<std::optional<history::Record>> glance_at_run(history::Query query);
  /// Like `look_up_run`, but throws Error in place of returning nothing.
  Task<history::Record> require_run(history::Query query);

  /// One of the two is set.
  struct Found {
    Json object;
    std::optional<history::Record> run;
  };

  /// Calls `fetch` for the object on Kubernetes. Turns to the history if that is gone or may not be read, or
  /// if only the history can answer `query`.
  Task<Found> find_live_or_recorded(history::Query query, std::function<Task<Json>()> fetch);

  std::string target_name;  ///< Empty unless it was given.

 private:
  Task<> look_up_into(std::optional<history::Record>& run, history::Query query);

  std::unique_ptr<history::LocalHistory> local_;
  std::unique_ptr<history::Catalog> remote_;
  std::string trouble_;
};

/// A query for what users write: NAME, KIND/NAME, or a run's id. `kinds` are those that a bare name may have.
history::Query query_for(const std::string& reference, Strings kinds);
/// Reads the value of --since. Throws UsageError.
Time parse_since(const std::string& text);

/// The kinds of runs that have a driver's log and output files.
Strings job_kinds();

}  // namespace helio::cli
