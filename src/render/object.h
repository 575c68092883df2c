#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/kubernetes/object_meta.h"

namespace helio::render {

inline constexpr const char* kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";

/// An object with only its metadata, in the namespace of `owner` and controlled by it. The owner reference is
/// left out if `owner` has no UID yet.
Json owned_object(std::string_view api_version, std::string_view kind, const std::string& name,
                  const StringMap& labels, const ObjectMeta& owner);

/// Adds these labels or annotations, overwriting existing ones with the same key.
void set_labels(Json& object, const StringMap& labels);
void set_annotations(Json& object, const StringMap& annotations);

/// The labels that mark an object as part of a cluster.
StringMap cluster_labels(const ObjectMeta& cluster);
/// The labels that name the custom resource, such as a RayJob, that an object was created for.
StringMap origin_labels(const ObjectMeta& origin);

/// Whether a cluster was created for a custom resource of this kind, such as RayService.
bool is_made_for(std::string_view kind, const ObjectMeta& cluster);

/// The cluster of a job or a service, with its parent's labels and annotations.
Json child_cluster(const ObjectMeta& parent, const std::string& name, Json spec);

/// Sets `annotation::kManagedKeys` on `object`, if it has any such keys.
void record_managed_keys(Json& object);

}  // namespace helio::render
