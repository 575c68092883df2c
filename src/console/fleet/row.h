#pragma once

#include "base/kubernetes/object_meta.h"
#include "history/record.h"
#include "inspect/evidence.h"

namespace helio::console {

enum class State : uint8_t { kRunning, kWaiting, kStuck, kSuspended, kSucceeded, kFailed, kStopped, kEnded };

/// Throws Error for any other word than those that a row's JSON has.
State state_named(std::string_view word);
State state_of(history::Outcome outcome);

/// A line of a list: a live object, or a run of the history.
struct Row {
  std::string kind;
  std::string ns;
  std::string name;
  std::string uid = {};      ///< Empty for a run.
  std::string run_uid = {};  ///< See `history::Record::object_uid`.
  State state = State::kRunning;
  std::string cause = {};
  std::string owner = {};
  std::string entrypoint = {};
  Time created_at = {};
  std::optional<Time> ended_at = {};
  ControllerRef parent = {};  ///< Set only if it is one of Ray's objects.
  std::string cluster = {};   ///< The cluster that it is or runs on.
  double gpus = 0;            ///< Of that cluster's Pods that have a node.
  double waiting_gpus = 0;
  std::optional<Time> idle_since = {};  ///< Known only of a cluster with an idle timeout.
  JsonObject details = {};              ///< What is only shown.

  static Row of(const inspect::Evidence& evidence);
  static Row of(const history::Record& run);

  [[nodiscard]] Json to_json() const;
  bool operator==(const Row&) const = default;
};

/// When a RayCronJob makes its next jobs. None if it is suspended or invalid.
std::vector<Time> next_ticks(JsonView cron_job, Time now, size_t count);

}  // namespace helio::console
