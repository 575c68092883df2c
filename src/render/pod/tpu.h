#pragma once

#include <optional>
#include <string>

#include "layout/tpu.h"

namespace helio::render {

/// The label by which Ray's autoscaler v1 knows a slice.
inline constexpr const char* kSliceLabel = "replicaIndex";

/// Gives a Pod that asks for TPUs its variables, its host name, and the affinity that keeps its slice alone
/// on one node pool. The Pod must have its namespace and its labels.
void add_tpu_identity(Json& pod, const layout::TpuHost& host, const model::TpuRequest& request);

/// Whether something has since taken away part of that.
bool has_lost_tpu_identity(JsonView pod);

struct TpuPlace {
  int64_t slice = 0;
  int64_t host = 0;

  auto operator<=>(const TpuPlace&) const = default;
};

/// Where a Pod has been told that it is, by whomever. Its labels may say otherwise, or nothing.
std::optional<TpuPlace> told_tpu_place(JsonView pod, const model::TpuRequest& request);

}  // namespace helio::render
