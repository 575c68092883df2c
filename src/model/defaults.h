#pragma once

#include <optional>

#include "base/json.h"
#include "base/problem.h"

/// A namespace's defaults. The operator copies them into an annotation of each new object, and from then on
/// reads the object as if its spec had them. So the spec stays as its owner wrote it, and a later change of
/// the defaults does not reach it.
namespace helio::model {

/// The ConfigMap that holds them.
inline constexpr const char* kDefaultsName = "heliostat-defaults";
inline constexpr const char* kDefaultImage = "image";
/// Unlike the others, this one is written into the object, since the queue's own controller must see it.
inline constexpr const char* kDefaultQueue = "queue";

/// Checks the ConfigMap's `data`.
Problems check_defaults(const StringMap& defaults);

/// The object with what `annotation::kDefaults` fills in. Nothing if it has no such annotation.
std::optional<Json> with_recorded_defaults(JsonView object);

/// Those of the recorded defaults that fill in something, each on one line.
StringMap defaults_in_effect(JsonView object);

}  // namespace helio::model
