#pragma once

#include "run/local/node_commands.h"
#include "run/run.h"
#include "run/settings.h"

namespace helio::run::local {

struct RunChoices {
  std::string name = {};  ///< Which object, if the manifest has several.
  std::optional<int64_t> max_workers = {};
  os::Path manifest_folder = {};
  std::vector<Mount> mounts = {};
  std::string default_job_id = {};  ///< The object's name if empty.
};

struct Preparation {
  Run run;
  Workload workload;
  Strings meaningless_fields;
  model::Findings findings;  ///< With an error among them, `run` is not to be used.
};

/// Decides what a valid manifest runs on this machine and packs its code, before anything starts.
/// Throws Error if the manifest has nothing to run, or leaves the choice open.
Preparation prepare(const model::Manifest& manifest, const RunChoices& choices, const os::Machine& machine,
                    const StringMap& environment);

}  // namespace helio::run::local
