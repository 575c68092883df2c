#pragma once

#include "base/json.h"
#include "base/problem.h"
#include "plan/core/defaults.h"
#include "plan/core/plan.h"

namespace helio::plan {

/// Validates a stored object. An unknown field is only a warning here, since the API
/// server has accepted it.
Problems review(JsonView object, const Settings& settings);

/// The warning event for an object that fails validation. `problems` must have an error.
Event refusal_event(std::string_view kind, const Problems& problems);

/// One reconcile pass over an object: its inputs, and the status and plan being built from them.
template <class Object>
struct Pass {
  using Stored = Object;

  Pass(const Object& stored, JsonView stored_json, const Inputs& given)
      : object(stored), json(stored_json), inputs(given), status(stored.status) {}

  const Object& object;
  JsonView json;
  const Inputs& inputs;
  decltype(Object::status) status;
  Plan plan;

  /// Whether `moment` has come. If not, arranges another pass for then.
  bool reached(Time moment) {
    if (inputs.now < moment) keep_earlier(plan.wake_at, moment);
    return inputs.now >= moment;
  }
  void look_again_soon() { reached(inputs.now + kLookAgainAfter); }
  [[nodiscard]] bool status_changed() const { return status != object.status; }
  void warn(std::string reason, std::string message) {
    plan.events.push_back({.is_warning = true, .reason = std::move(reason), .message = std::move(message)});
  }

  /// Returns the event that says why the spec is refused, if it is.
  std::optional<Event> validate(bool reports_warnings) {
    const Problems problems = review(json, inputs.settings);
    if (const std::string doubts = problems.summary(Severity::kWarning); reports_warnings && !doubts.empty())
      warn("QuestionableSpec", doubts);
    return problems.has_errors() ? std::optional(refusal_event(object.meta.ref.kind, problems))
                                 : std::nullopt;
  }

  /// Sends `write` to Ray, unless `report` shows that the last try was less than `pause` ago.
  template <class Report>
  void send(RayWrite write, const Report* report, Duration pause) {
    if (report == nullptr || report->write.result == WriteOutcome::Result::kNotTried ||
        reached(report->write.at + pause))
      plan.actions.push_back({.request = std::move(write), .sequence = "Ray"});
  }
};

/// Plans an object of any kind: parses it, calls `decide`, and puts the status in the plan if it has changed.
/// For an object that is being deleted, `finalize` runs instead, if the kind has one.
template <class KindPass>
Plan run_pass(JsonView json, const Inputs& inputs, void (*decide)(KindPass&),
              void (*finalize)(KindPass&) = nullptr) {
  if (!model::is_ours_to_manage(json["spec"])) return {};
  if (std::optional<Plan> first = take_defaults(json, inputs)) return std::move(*first);
  const auto object = KindPass::Stored::from(json);
  KindPass pass(object, json, inputs);
  if (const auto step = object.meta.deleting ? finalize : decide) step(pass);
  if (pass.status_changed()) {
    // A kind may add a time or a generation to each status that is written.
    if constexpr (requires { pass.stamp_status(); }) pass.stamp_status();
    pass.plan.status = pass.status.to_json();
  }
  return std::move(pass.plan);
}

}  // namespace helio::plan
