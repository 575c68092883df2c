#include "plan/core/admission.h"

#include <fmt/core.h>

#include "model/validate.h"
#include "render/support.h"

namespace helio::plan {

Problems review(JsonView object, const Settings& settings) {
  Problems problems = model::validate(object, Severity::kWarning);
  if (!problems.has_errors()) problems.append(render::check_for_kubernetes(object, settings.render));
  return problems;
}

Event refusal_event(std::string_view kind, const Problems& problems) {
  const std::string summary = problems.summary();
  return {.is_warning = true,
          .reason = fmt::format("Invalid{}{}", kind, summary.starts_with("metadata") ? "Metadata" : "Spec"),
          .message = summary};
}

void add_warning_event(const Problems& problems, Plan& plan) {
  const std::string summary = problems.summary(Severity::kWarning);
  if (!summary.empty())
    plan.events.push_back({.is_warning = true, .reason = "QuestionableSpec", .message = summary});
}

}  // namespace helio::plan
