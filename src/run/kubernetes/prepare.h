#pragma once

#include "run/kubernetes/job_lifetime.h"
#include "run/kubernetes/launch.h"
#include "run/run.h"

namespace helio::run::kubernetes {

struct RunChoices {
  std::string name;  ///< Which object, if the manifest has several.
  std::string ns;
  os::Path manifest_folder;
  Lifetime lifetime = {};
  std::vector<ray::Package> packed_code = {};  ///< Packages that the manifest names by their gcs:// URIs.
};

struct Preparation {
  Run run;
  Launch launch;
  Strings left_out;          ///< The manifest's objects that are not created.
  model::Findings findings;  ///< With an error among them, the rest is not to be used.
};

/// Sets the namespace, and a name if there is only a `generateName`, since other objects are named after this
/// one.
void name_object(Json& object, const std::string& ns);

/// For an InteractiveMode RayJob, which the operator cannot retry. Notes how often this command retries it,
/// so that a rerun does the same.
void take_over_retries(Json& ray_job, int64_t retries);

/// Decides what a valid manifest runs on Kubernetes and packs its code, before anything is created. This
/// command is to upload the code, so a job becomes an InteractiveMode RayJob, and a service a RayCluster that
/// the command deploys to.
Preparation prepare(const model::Manifest& manifest, const RunChoices& choices, const StringMap& environment);

/// Like `prepare`, for a run that is left with the operator: the object keeps its kind and all its fields,
/// except that a RayCronJob becomes one RayJob. `run` is not set.
Preparation prepare_detached(const model::Manifest& manifest, const RunChoices& choices,
                             const StringMap& environment);

/// Like `prepare_detached`, for one object exactly as it is written.
Preparation prepare_to_apply(const model::ManifestObject& object, const RunChoices& choices,
                             const StringMap& environment);

}  // namespace helio::run::kubernetes
