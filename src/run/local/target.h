#pragma once

#include "run/local/prepare.h"
#include "run/target.h"

namespace helio::run::local {

/// A cluster of processes on this machine. `ray_program` is what the user named, if anything.
std::unique_ptr<Target> new_cluster(const Preparation& prepared, std::string ray_program, Context context);

}  // namespace helio::run::local
