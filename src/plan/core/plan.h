#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/kubernetes/refusal_cause.h"
#include "plan/core/observed.h"
#include "plan/core/questions.h"
#include "render/settings.h"

namespace helio::plan {

/// How often to poll what no watch covers, such as a foreign object that holds a name we need.
inline constexpr Duration kLookAgainAfter = 2s;

/// Keeps a pass short, so that a large cluster cannot starve a small one. Its writes trigger the next pass.
inline constexpr size_t kMaxActionsPerPass = 64;
inline constexpr size_t kMaxAdditionsPerGroup = 16;

struct Settings {
  render::Settings render;
  bool delete_any_surplus_when_autoscaling = false;
  bool shutdown_deletes_job = false;
  bool clean_up_redis = true;
  bool upgrade_services = true;   ///< For services that name no strategy.
  std::string time_zone = "UTC";  ///< For schedules that name none.
  std::string recorders;          ///< The URLs of the recorders that clean-up waits for, separated by commas.
  std::string allowed_node_labels;     ///< The keys that `labelRefs` may name, separated by commas.
  Duration submitter_grace = 300s;     ///< How long a submitter may run on after Ray's job has ended.
  Duration status_check_limit = 300s;  ///< How long a dashboard may fail to answer.

  bool operator==(const Settings&) const = default;
};

/// A key and a certificate to generate as a Secret's data. A planner has neither the time nor the randomness.
struct KeyRequest {
  std::string common_name;
  std::string authority_secret = {};  ///< The Secret whose key signs it. Empty to make an authority.
};

struct Create {
  Json object;
  bool is_dry_run = false;  ///< Only to learn whether the API server would refuse it.
  std::optional<KeyRequest> key = {};
};

/// `ref` always has a UID, so a newer object of the same name is never deleted.
struct Delete {
  ObjectRef ref;
  std::string resource_version = {};  ///< Set if the object's contents are the reason to delete it.
};

/// A merge patch, which applies only to the object with the UID in `ref`.
struct Patch {
  ObjectRef ref;
  Json changes;
};

struct Event {
  bool is_warning = false;
  std::string reason;
  std::string message;
};

/// Adds one to a counter metric.
struct Increment {
  std::string_view metric;
  StringMap labels;
};

struct Action {
  std::variant<Create, Delete, Patch, RayWrite> request;
  /// What events call the object, such as "WorkerPod" in "CreatedWorkerPod". Empty for no event.
  std::string subject = {};
  /// A failure skips the later actions that name the same sequence, and no others.
  std::string sequence = {};
  /// The reason for the action, for messages, such as "its group was removed".
  std::string why = {};
  /// A failure skips all later actions.
  bool is_prerequisite = false;
  /// Recorded on success, instead of the event that `subject` would give.
  std::optional<Event> event = {};
  /// Identifies repeats of this write where the object gets a new name each time, as a Pod does.
  std::string slot = {};
};

enum class Verb : uint8_t { kCreate, kDelete, kUpdate };

/// As in the reasons of events: "Create", "Delete" or "Update".
inline std::string to_string(Verb verb) {
  if (verb == Verb::kCreate) return "Create";
  return verb == Verb::kDelete ? "Delete" : "Update";
}

/// An action that the API server refused.
struct Refusal {
  Verb verb;
  std::string subject;
  std::string message;
  std::string sequence = {};
  bool may_have_succeeded = false;
  RefusalCause cause = refusal_cause(message);
};

/// All that a planner may know besides the object itself.
struct Inputs {
  const Observed& observed;
  const Settings& settings;
  Time now;
  std::string entropy;  ///< Random bytes, new for each pass.
  Answers answers = {};
  /// The writes that failed. Set when a pass is planned again so that the status can report them.
  std::vector<Refusal> refusals = {};
};

/// What to do now. `status` describes what was observed; it never presumes that `actions` succeed.
struct Plan {
  std::vector<Action> actions;
  std::optional<Json> status;         ///< Absent if the stored status is unchanged.
  std::vector<Event> events;          ///< Recorded once the status is stored.
  std::vector<Increment> increments;  ///< Counted once the status is stored.
  std::optional<Time> wake_at;
  Questions questions;
  std::string waiting_for;
};

}  // namespace helio::plan
