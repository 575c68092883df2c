#pragma once

#include "run/kubernetes/apply.h"

namespace helio::cli {

/// Leaves a RayJob with the operator, and prints how to come back to it. `place` has the flags that lead to
/// its namespace. Returns false, having said why, if its code is too large to be stored. Throws Error.
Task<bool> detach(kube::Client& client, run::kubernetes::Launch launch, std::string place,
                  run::Context context);

/// Applies an object of any of Ray's kinds, and prints what happened. Throws Error.
Task<> apply(kube::Client& client, run::kubernetes::Launch launch, std::string place, run::Context context);

/// Adds the settings to `launch`, and to its object.
void add_settings(const run::Settings& settings, run::kubernetes::Launch& launch);

}  // namespace helio::cli
