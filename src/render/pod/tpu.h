#pragma once

#include <optional>

#include "layout/tpu.h"

namespace helio::render {

/// The label by which Ray's autoscaler v1 identifies a slice.
inline constexpr const char* kSliceLabel = "replicaIndex";

/// Gives a TPU Pod its variables, its host name, and the affinity that keeps its slice on a node pool of its
/// own. The Pod must already have its namespace and labels.
void add_tpu_identity(Json& pod, const layout::TpuHost& host, const model::TpuRequest& request);

/// Whether something has since removed the subdomain or anti-affinity that `add_tpu_identity` set.
bool has_lost_tpu_identity(JsonView pod);

struct TpuPlace {
  int64_t slice = 0;
  int64_t host = 0;

  auto operator<=>(const TpuPlace&) const = default;
};

/// The slice and host that a Pod was configured with, by us or anyone else. Its index labels may disagree.
std::optional<TpuPlace> told_tpu_place(JsonView pod, const model::TpuRequest& request);

}  // namespace helio::render
