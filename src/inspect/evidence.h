#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/time.h"

namespace helio::inspect {

/// What a cluster's dashboard said.
struct RayEvidence {
  std::string error;       ///< Why it said nothing.
  bool is_silent = false;  ///< That is the head's fault, and not for want of a permission.
  Json job;                ///< Ray's record of a RayJob's job.
  Json serve;
  std::string cluster_status;  ///< The text of `ray status`.
};

/// All that could be learnt about one RayCluster, RayJob or RayService.
struct Evidence {
  Json object;
  Time now;
  Json cluster = {};  ///< The object itself, a job's, or the one that a service is waiting for or else runs
                      ///< on. May be null.
  std::vector<Json> pods = {};  ///< That cluster's, and a job's submitters.
  std::vector<Json> events = {};
  std::vector<Json> operator_leases = {};
  std::optional<RayEvidence> ray = {};  ///< If it was asked.
  Strings gaps = {};                    ///< What could not be read.
};

/// The name of `Evidence::cluster`. Empty if there is none yet.
std::string cluster_name_of(JsonView object);

}  // namespace helio::inspect
