#pragma once

#include "base/json.h"
#include "base/problem.h"
#include "model/job/job.h"

/// The steps of `lint`.
namespace helio::inspect {

/// Warns about settings that are valid but often cause trouble.
void advise(const model::ClusterSpec& spec, Problems& problems);
void advise(const model::JobSpec& job, const StringMap& annotations, Problems& problems);

/// Reports what the API server would reject in a Pod made from this template, which must fit the schema.
void check_pod_template(JsonView pod_template, const FieldPath& path, Problems& problems);

/// The part of `check_pod_template` that checks one value at a time. `place` is the path of `object` in the
/// template, without indices, such as ".spec.containers.ports".
void check_pod_values(JsonView object, std::string_view place, const FieldPath& path, Problems& problems);

}  // namespace helio::inspect
