#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plan/core/observed.h"
#include "plan/core/ray_view.h"
#include "render/settings.h"

namespace helio::plan {

/// For an object of somebody else's that is in the way: its going wakes nobody but its owner.
inline constexpr Duration kLookAgainAfter = 2s;

/// A pass is short, so that a large cluster cannot starve a small one. Its own writes start the next.
inline constexpr size_t kMaxActionsPerPass = 64;
inline constexpr size_t kMaxAdditionsPerGroup = 16;

struct Settings {
  render::Settings render;
  bool delete_any_surplus_when_autoscaling = false;
  bool shutdown_deletes_job = false;
  bool clean_up_redis = true;
  bool upgrade_services = true;        ///< Those that name no strategy.
  std::string time_zone = "UTC";       ///< For schedules that name none.
  Duration submitter_grace = 300s;     ///< For the submitter to end after Ray's job has.
  Duration status_check_limit = 300s;  ///< For a dashboard to stay silent.

  bool operator==(const Settings&) const = default;
};

struct Create {
  Json object;
  bool is_dry_run = false;  ///< Only to hear whether the API server would refuse it.
};

/// Always of one incarnation: `ref` has its UID.
struct Delete {
  ObjectRef ref;
  std::string resource_version = {};  ///< Given when what the object says is the reason to delete it.
};

/// A merge patch, of one incarnation.
struct Patch {
  ObjectRef ref;
  Json changes;
};

struct Event {
  bool is_warning = false;
  std::string reason;
  std::string message;
};

/// One more of what a metric counts.
struct Increment {
  std::string_view metric;
  StringMap labels;
};

struct Action {
  std::variant<Create, Delete, Patch, SubmitJob> request;
  /// What events call the object, such as "WorkerPod" in "CreatedWorkerPod". Empty for no event.
  std::string subject = {};
  /// A failure skips the later actions of its own sequence, and no others.
  std::string sequence = {};
  /// For people, such as "its group was removed".
  std::string why = {};
  /// A failure skips all later actions.
  bool is_prerequisite = false;
  /// Released on success, instead of the event that `subject` would give.
  std::optional<Event> event = {};
  /// For an object that gets a new name each time: the same text whenever this write repeats an earlier one.
  std::string slot = {};
};

/// An action that the API server refused.
struct Refusal {
  std::string verb;  ///< "Create", "Delete" or "Update".
  std::string subject;
  std::string message;
  std::string sequence = {};
  bool may_have_succeeded = false;
};

/// All that a planner may know besides the object itself.
struct Inputs {
  const Observed& observed;
  const Settings& settings;
  Time now;
  std::string entropy;  ///< Random bytes, new for each pass.
  Answers answers = {};
  /// Given when a pass is planned again, for a status that tells of its failure.
  std::vector<Refusal> refusals = {};
};

/// What to do now. `status` describes what was observed; it never presumes that `actions` succeed.
struct Plan {
  std::vector<Action> actions;
  std::optional<Json> status;         ///< Absent if the stored one is right.
  std::vector<Event> events;          ///< Released once the status is right.
  std::vector<Increment> increments;  ///< Likewise.
  std::optional<Time> wake_at;
  Questions questions;
  std::string waiting_for;

  /// Whether `moment` has come. If not, arranges to be woken then.
  bool reached(Time moment, Time now) {
    if (now < moment) keep_earlier(wake_at, moment);
    return now >= moment;
  }
};

}  // namespace helio::plan
