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

/// That cluster, with workers that ask for TPUs. `group` is a merge patch, as above.
Json stored_tpu_cluster(std::string_view group = "{}", std::string_view accelerator = "tpu-v4-podslice",
                        std::string_view topology = "2x2x2",
                        const std::vector<int>& chips_of_containers = {4});

/// Each problem as "error: ..." or "warning: ...".
Strings texts_of(const Problems& problems);

/// The RayService `ns/s` and the RayCronJob `ns/cron`, likewise.
Json stored_service(std::string_view patch = "{}");
Json stored_cron_job(std::string_view patch = "{}");
/// `ns/pool`, of size 2.
Json stored_pool(std::string_view patch = "{}");

}  // namespace helio::testing
