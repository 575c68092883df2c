#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/problem.h"
#include "model/cluster/cluster.h"

namespace helio::model {

inline constexpr const char* kTpuResource = "google.com/tpu";
inline constexpr const char* kTpuTopology = "cloud.google.com/gke-tpu-topology";
inline constexpr const char* kTpuAccelerator = "cloud.google.com/gke-tpu-accelerator";
/// Setting this variable in a container makes its group's slices work together (multislice).
inline constexpr const char* kSliceCount = "MEGASCALE_NUM_SLICES";

/// The most hosts in a slice, above any real size. A limit is needed because each Pod lists all its peers.
inline constexpr int64_t kMostHosts = 4096;

/// What a Pod asks of Google's TPUs.
struct TpuRequest {
  std::vector<size_t> containers;  ///< The indexes of the containers that request chips.
  int64_t chips = 0;
  std::string topology;
  std::string accelerator;

  /// Returns nullopt if the Pod requests no TPUs.
  static std::optional<TpuRequest> of(JsonView pod_spec);
  static std::optional<TpuRequest> of(const GroupSpec& group);

  /// The topology's dimensions, such as {2, 2, 4} for "2x2x4". Empty if it is missing or malformed.
  [[nodiscard]] std::vector<int64_t> dimensions() const;
  [[nodiscard]] int64_t slice_chips() const;
  [[nodiscard]] int64_t hosts() const { return std::max<int64_t>(1, slice_chips() / chips); }
  /// On TPU v7x, each container is a separate TPU worker.
  [[nodiscard]] bool is_v7x() const { return accelerator.starts_with("tpu7x"); }
};

/// Whether each replica of the group is a TPU slice of several hosts.
bool has_tpu_slices(const GroupSpec& group);
/// Whether the group's slices work together, in which case they must be numbered from 0 without gaps.
bool is_multislice(const GroupSpec& group);

/// Why Ray's autoscaler will not scale a cluster's TPU groups as one would expect.
struct AutoscalingCaveat {
  std::string reason;
  bool is_fatal;  ///< The autoscaler cannot scale them at all.
  Problem problem;
};

/// Returns the most serious caveat that applies, if any.
std::optional<AutoscalingCaveat> tpu_autoscaling_caveat(const ClusterSpec& spec);

}  // namespace helio::model
