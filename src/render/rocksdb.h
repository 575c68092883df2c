#pragma once

#include <optional>

#include "model/cluster/cluster.h"
#include "render/settings.h"

/// GCS fault tolerance without Redis: the head keeps its state in RocksDB, on a volume that outlives it.
namespace helio::render {

inline constexpr const char* kClaim = "PersistentVolumeClaim";
inline constexpr const char* kGcsClaimSuffix = "-gcs-pvc";

/// The claim to create. Nothing if the cluster has no RocksDB, or names a claim of its own.
std::optional<Json> gcs_claim(const model::RayCluster& cluster);

/// Mounts the claim in the head's Ray container, and tells Ray to use it.
void add_rocksdb_settings(const model::RayCluster& cluster, const Settings& settings, Json& container,
                          Json& pod_spec);

}  // namespace helio::render
