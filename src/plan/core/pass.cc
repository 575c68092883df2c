#include "plan/core/pass.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/validate.h"
#include "plan/core/stored_groups.h"
#include "render/support.h"

namespace helio::plan {

Problems review(JsonView object, const Settings& settings) {
  Json plain;
  if (object[kStoredGroups].exists()) {
    plain = object.json();
    plain.as_object().erase(kStoredGroups);
    object = plain;
  }
  Problems problems = model::validate(object, Severity::kWarning);
  if (!problems.has_errors()) problems.append(render::check_for_kubernetes(object, settings.render));
  return problems;
}

Event refusal_event(std::string_view kind, const Problems& problems) {
  const auto first = std::ranges::find(problems.all(), Severity::kError, &Problem::severity);
  return {.is_warning = true,
          .reason = fmt::format("Invalid{}{}", kind,
                                first->path.text().starts_with("metadata") ? "Metadata" : "Spec"),
          .message = problems.summary()};
}

}  // namespace helio::plan
