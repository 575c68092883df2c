#pragma once

#include "plan/core/plan.h"

namespace helio::plan {

enum class SyncState : uint8_t {
  kAsWanted,
  kChanging,
  kTaken,  ///< Something else has the name.
};

/// The sequence of the actions on one object.
std::string sequence_of(const ObjectRef& ref);

/// Makes an object say what `wanted` does, or deletes it where that cannot be done.
SyncState repair_object(const ResourceView& existing, const Json& wanted, Plan& plan);

/// Creates an object of a job's or a service's, or makes it say what `wanted` does.
SyncState keep_object(const ObjectMeta& owner, Json wanted, const Inputs& inputs, Plan& plan);

/// Fits the selector of a Service that leads to `head` to the labels that it really has. An edit of its
/// template, or a webhook, may have made those differ from the spec.
void select_running_head(const PodView& head, Json& service);

/// A merge patch of one annotation or label. Null removes it.
Patch metadata_patch(const ObjectRef& ref, std::string_view part, std::string_view key, Json value);

/// What the API server has refused, for a message. Empty if it has refused nothing.
std::string refusal_text(const Inputs& inputs);

}  // namespace helio::plan
