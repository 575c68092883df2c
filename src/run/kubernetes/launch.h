#pragma once

#include "kube/client.h"
#include "run/settings.h"
#include "run/target.h"

namespace helio::run::kubernetes {

/// A RayJob or RayCluster to create, with all that belongs to it.
struct Launch {
  Json object;
  std::vector<Json> resources = {};     ///< ConfigMaps and Secrets.
  std::vector<ray::Package> code = {};  ///< To store for the operator. Empty if this command uploads it.
  Settings settings = {};
  OutputChoices outputs = {};        ///< For the files that an earlier run of this name has left.
  bool is_from_flags = false;        ///< The cluster's spec is ours, so it may be adapted to the namespace.
  bool takes_default_image = false;  ///< The flags named no image or Ray version.
  bool replaces = false;             ///< An earlier run of this name is ended even if it is still going.
  bool may_resume = false;  ///< The same RayJob, left unsubmitted by an interrupted command, will do.
  bool any_id_will_do = false;
};

/// Checks that the claims and Secrets that the flags name exist, and adapts the object's cluster to its
/// namespace. Returns the versions of those Secrets. Throws Error.
Task<std::string> fit_to_namespace(kube::Client& client, Launch& launch, const os::Console& console);

/// Fetches the files that a finished run of the same name has left unfetched. `create` does that too, but may
/// not be interrupted.
Task<> save_earlier_outputs(kube::Client& client, const Launch& launch, Context context);

/// Creates the object, in place of a finished run of the same name, and returns it as stored. If that run's
/// cluster has the same shape, the new one gets it. Throws Error, and then leaves nothing behind.
Task<Json> create(kube::Client& client, Launch launch, Context context);

/// For an annotation that tells whether something has changed.
std::string hash_of(const Json& value);

}  // namespace helio::run::kubernetes
