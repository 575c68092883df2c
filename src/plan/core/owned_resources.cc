#include "plan/core/owned_resources.h"

#include <fmt/format.h>

#include "render/object.h"

namespace helio::plan {

std::string sequence_of(const ObjectRef& ref) { return ref.kind + "/" + ref.name; }

SyncState repair_object(const ResourceView& existing, const Json& wanted, Plan& plan) {
  const std::optional<JsonObject> changes = repair(wanted, parse_json(existing.content));
  if (!changes) {
    plan.actions.push_back({Delete{existing.ref}, existing.ref.kind, sequence_of(existing.ref),
                            "it differs from the spec in a field that cannot be changed"});
  } else if (!changes->empty()) {
    const std::string fields = fields_of(*changes);
    plan.actions.push_back({Patch{existing.ref, *changes}, fields.empty() ? "" : existing.ref.kind,
                            sequence_of(existing.ref),
                            fields.empty() ? "" : "it differs from the spec in " + fields});
  }
  return changes && changes->empty() ? SyncState::kAsWanted : SyncState::kChanging;
}

SyncState keep_object(const ObjectMeta& owner, Json wanted, const Inputs& inputs, Plan& plan) {
  render::record_managed_keys(wanted);
  const ObjectRef ref = ObjectRef::of(wanted);
  const ResourceView* existing = inputs.observed.resource(ref);
  if (existing == nullptr) {
    plan.actions.push_back({Create{std::move(wanted)}, ref.kind, sequence_of(ref)});
    return SyncState::kChanging;
  }
  if (!existing->belongs_to(owner)) {
    keep_earlier(plan.wake_at, inputs.now + kLookAgainAfter);
    return SyncState::kTaken;
  }
  if (existing->deleting) return SyncState::kChanging;
  return repair_object(*existing, wanted, plan);
}

void select_running_head(const PodView& head, Json& service) {
  for (const auto& [key, value] : head.as_head->selected_by) {
    if (value.empty()) {
      object_at(service, {"spec", "selector"}).erase(key);
    } else {
      value_at(service, {"spec", "selector", key}) = value;
    }
  }
}

Patch metadata_patch(const ObjectRef& ref, std::string_view part, std::string_view key, Json value) {
  Json changes;
  value_at(changes, {"metadata", part, key}) = std::move(value);
  return {ref, std::move(changes)};
}

std::string refusal_text(const Inputs& inputs) {
  if (inputs.refusals.empty()) return "";
  const Refusal& first = inputs.refusals.front();
  return fmt::format("Cannot {} the {}: {}", to_lower(to_string(first.verb)), first.subject, first.message);
}

}  // namespace helio::plan
