#pragma once

#include "base/json.h"
#include "plan/core/plan.h"

namespace helio::plan {

/// The merge patch that makes `live`, a ResourceView's content, match `wanted`; empty if it already does.
/// Fields added by others are kept. Returns nothing if an immutable field differs.
std::optional<JsonObject> repair(JsonView wanted, JsonView live);

/// The merge patch that turns `live` into exactly `wanted`.
Json replacing(JsonView wanted, JsonView live);

/// Lists the fields that a patch from `repair` changes, for messages: "annotations, ports".
std::string fields_of(const JsonObject& patch);

enum class SyncState : uint8_t {
  kAsWanted,
  kChanging,
  kTaken,  ///< A foreign object has the name.
};

/// The `Action::sequence` for the actions on one object.
std::string sequence_of(const ObjectRef& ref);

/// Patches `existing` to match `wanted`, or deletes it if an immutable field differs.
SyncState repair_object(const ResourceView& existing, const Json& wanted, Plan& plan);

/// Creates a resource that a RayJob or RayService owns, or repairs it to match `wanted`.
SyncState keep_object(const ObjectMeta& owner, Json wanted, const Inputs& inputs, Plan& plan);

/// Sets a head Service's selector to the labels that the running `head` has. An edit of the template, or a
/// webhook, may have made those differ from the spec.
void select_running_head(const PodView& head, Json& service);

/// A merge patch of one annotation or label. Null removes it.
Patch metadata_patch(const ObjectRef& ref, std::string_view part, std::string_view key, Json value);

/// Describes the first write that the API server refused. Empty if it refused none.
std::string refusal_text(const Inputs& inputs);

}  // namespace helio::plan
