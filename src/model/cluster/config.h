#pragma once

#include "model/cluster/sizing.h"
#include "model/manifest.h"

namespace helio::model {

/// The input of `create cluster`, from flags or from a configuration file.
struct ClusterConfig {
  std::string name;
  std::string ns;
  StringMap labels;
  StringMap annotations;
  ClusterSizing sizing;

  /// Adds any errors in `text` to `findings`. If there are errors, the result must not be used.
  static ClusterConfig read(std::string_view text, const std::string& file, Findings& findings);
  [[nodiscard]] Json ray_cluster() const;
};

}  // namespace helio::model
