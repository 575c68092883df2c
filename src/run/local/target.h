#pragma once

#include "run/local/prepare.h"
#include "run/target.h"

namespace helio::run::local {

struct TargetChoices {
  std::string ray_program = {};  ///< Empty to find or install one.
  bool is_named = false;         ///< The user named the run, so a cluster kept under that name is for it.
  bool replaces = false;         ///< That cluster is stopped even if another run is using it.
};

/// A cluster of processes on this machine. It ends with the command, unless the run keeps it.
std::unique_ptr<Target> new_cluster(Preparation& prepared, TargetChoices choices, Context context);

}  // namespace helio::run::local
