#pragma once

#include "model/cluster/sizing.h"
#include "model/manifest.h"

namespace helio::model {

/// What `create cluster` is told, by flags or by a file.
struct ClusterConfig {
  std::string name;
  std::string ns;
  StringMap labels;
  StringMap annotations;
  ClusterSizing sizing;

  /// Faults in the text become findings, and then the result is not to be used.
  static ClusterConfig read(std::string_view text, const std::string& file, Findings& findings);
  [[nodiscard]] Json ray_cluster() const;
};

}  // namespace helio::model
