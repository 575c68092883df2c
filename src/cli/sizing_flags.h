#pragma once

#include "cli/flags.h"
#include "model/sizing.h"

namespace helio::cli {

/// The flags that describe a cluster, or one group of it.
class SizingFlags {
 public:
  static constexpr const char* kHeading = "The cluster";

  void declare_group(Flags& flags);
  void declare_cluster(Flags& flags);

  /// With one group. Its version is empty unless `--ray-version` was given. Throws Error, which names the
  /// flag.
  [[nodiscard]] model::ClusterSizing as_given() const;
  [[nodiscard]] model::ClusterSizing with_defaults() const;

 private:
  model::ClusterSizing cluster_{
      .ray_version = "", .image = "", .autoscaler = "", .head = {}, .volume_mounts = {}};
  std::optional<int64_t> replicas_;
  std::optional<int64_t> hosts_;
};

/// Prints warnings about an object that was made from flags, and throws Error if the operator would refuse
/// it.
void check_generated(const Json& object);

}  // namespace helio::cli
