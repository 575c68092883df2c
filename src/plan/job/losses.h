#pragma once

#include <string>
#include <vector>

#include "model/job/job.h"
#include "plan/core/trouble.h"

namespace helio::plan {

/// What a RayJob remembers of Pods that died, after they are gone.
struct Losses {
  std::vector<Death> deaths;  ///< The first few deaths in this attempt.
  int64_t forgiven = 0;       ///< Disrupted attempts that did not count against `backoffLimit`.
  std::string last_forgiven;  ///< The cluster name of the last such attempt.

  static Losses stored_in(const model::RayJob& job);
  [[nodiscard]] std::string to_annotation(const model::RayJob& job) const;

  /// Returns true if the death is new and was recorded.
  bool add(const Death& death);
  [[nodiscard]] bool has_disruption() const;
  /// A line for each death.
  [[nodiscard]] std::string text() const;
};

std::string describe(const Death& death);

}  // namespace helio::plan
