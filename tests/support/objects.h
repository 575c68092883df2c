#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/problem.h"

namespace helio::testing {

Json yaml(std::string_view text);

/// `object` with a merge patch, written in YAML, applied.
Json with(Json object, std::string_view patch);

/// The RayCluster `ns/c` as an API server would hold it: a head and, in group `g`, two workers.
/// Each argument is a merge patch: of the object, of the head's first container, and of the worker group.
Json stored_cluster(std::string_view patch = "{}", std::string_view head_container = "{}",
                    std::string_view group = "{}");

/// The RayJob `ns/j`, with that cluster's spec.
Json stored_job(std::string_view patch = "{}");

/// Each problem as "error: ..." or "warning: ...".
Strings texts_of(const Problems& problems);

/// The RayService `ns/s` and the RayCronJob `ns/cron`, likewise.
Json stored_service(std::string_view patch = "{}");
Json stored_cron_job(std::string_view patch = "{}");

}  // namespace helio::testing
