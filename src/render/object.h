#pragma once

#include <string>
#include <string_view>

#include "base/kubernetes/object_meta.h"

namespace helio::render {

inline constexpr const char* kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";

/// An object with only its metadata, in the namespace of `owner` and controlled by it. An owner that has
/// no UID yet is not referred to.
Json owned_object(std::string_view api_version, std::string_view kind, const std::string& name,
                  const StringMap& labels, const ObjectMeta& owner);

/// Sets these labels or annotations, over any of the same key.
void set_labels(Json& object, const StringMap& labels);
void set_annotations(Json& object, const StringMap& annotations);

/// The labels that mark an object as part of a cluster.
StringMap cluster_labels(const ObjectMeta& cluster);
/// The labels that name the resource which an object was made for.
StringMap origin_labels(const ObjectMeta& origin);

/// Whether a cluster was made for a resource of this kind.
bool is_made_for(std::string_view kind, const ObjectMeta& cluster);

/// The cluster of a job or a service, with its parent's labels and annotations.
Json child_cluster(const ObjectMeta& parent, const std::string& name, Json spec);

}  // namespace helio::render
