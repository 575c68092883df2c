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
/// The variable by which a container says that its group's slices work as one.
inline constexpr const char* kSliceCount = "MEGASCALE_NUM_SLICES";

/// Above any real slice. Each Pod has the names of all its peers, so there must be a limit.
inline constexpr int64_t kMostHosts = 4096;

/// What a Pod asks of Google's TPUs.
struct TpuRequest {
  std::vector<size_t> containers;  ///< Those that ask for chips.
  int64_t chips = 0;
  std::string topology;
  std::string accelerator;

  /// Nothing if it asks for none.
  static std::optional<TpuRequest> of(JsonView pod_spec);
  static std::optional<TpuRequest> of(const GroupSpec& group);

  /// The numbers of the topology. Empty if it is missing or malformed.
  [[nodiscard]] std::vector<int64_t> dimensions() const;
  [[nodiscard]] int64_t slice_chips() const;
  [[nodiscard]] int64_t hosts() const { return std::max<int64_t>(1, slice_chips() / chips); }
  /// There each container is a worker of its own.
  [[nodiscard]] bool is_v7x() const { return accelerator.starts_with("tpu7x"); }
};

/// Whether each replica of the group is a TPU slice of several hosts.
bool has_tpu_slices(const GroupSpec& group);
/// Whether its slices work together, so that they must be numbered from 0 without a gap.
bool is_multislice(const GroupSpec& group);

/// Why Ray's autoscaler will not scale a cluster's TPU groups as one would expect.
struct AutoscalingCaveat {
  std::string reason;
  bool is_fatal;  ///< So it cannot scale them at all.
  Problem problem;
};

/// The worst one.
std::optional<AutoscalingCaveat> tpu_autoscaling_caveat(const ClusterSpec& spec);

}  // namespace helio::model
