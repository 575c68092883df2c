#pragma once

#include "run/run.h"

namespace helio::run::kubernetes {

struct RunChoices {
  std::string name;  ///< Which object, if the manifest has several.
  std::string ns;
  os::Path manifest_folder;
};

struct Preparation {
  Run run;
  Json object;                  ///< A RayJob if there is a job, and else a RayCluster.
  std::vector<Json> resources;  ///< The ConfigMaps and Secrets that its Pods may need.
  Strings left_out;             ///< The manifest's objects that are not created.
  model::Findings findings;     ///< With an error among them, `run` is not to be used.
};

/// Decides what a valid manifest runs on Kubernetes and packs its code, before anything is created. Local
/// code can reach Ray only from here, so a job becomes an InteractiveMode RayJob, and a service a RayCluster
/// that we deploy to.
Preparation prepare(const model::Manifest& manifest, const RunChoices& choices, const StringMap& environment);

}  // namespace helio::run::kubernetes
