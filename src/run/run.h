#pragma once

#include "model/manifest.h"
#include "run/job.h"
#include "run/output_folder.h"
#include "run/service.h"

namespace helio::run {

/// What a run was made from, for this machine's history.
struct Provenance {
  std::string uid;
  std::vector<Json> objects;  ///< The one that runs, and then its ConfigMaps.
  Json request;               ///< The job's, before a target has adapted it.
  Strings secret_values;
  Strings secret_names;
  StringMap mounts;
  /// The attempt whose record an earlier command has begun, or 0. Only `uid` and the first object are then
  /// set.
  int64_t resumed_attempt = 0;
};

/// What to run, whatever the target. With neither a job nor a service, the cluster is only kept up.
struct Run {
  std::string name;  ///< Names the folder for the output files.
  std::optional<PreparedJob> job = {};
  std::optional<PreparedService> service = {};
  int64_t retries = 0;
  std::optional<Duration> deadline = {};  ///< For each attempt. Unset if the target enforces it.
  OutputChoices outputs = {};
  /// As in `job submit`: Ctrl-C leaves the job running, the cluster is not ours to end, and the messages and
  /// exit codes are those of KubeRay's plugin.
  bool detaches = false;
  bool follows = true;        ///< False returns as soon as the job is submitted.
  bool is_submitted = false;  ///< An earlier command has submitted the job.
  bool stops_job = false;     ///< Stops the job and fetches its files, in place of following it.
  /// Packs the job's code, if that was put off until the cluster starts.
  std::function<void()> pack = {};
  /// If set, the cluster stays after the job until it has been idle for this long, for the next run of this
  /// name.
  std::optional<Duration> keep = {};
  /// Set if this command records the run. On Kubernetes the recorder does.
  std::optional<Provenance> provenance = {};

  /// Takes the job or service from a manifest's object and packs its code. Relative paths start at `folder`.
  static Run from(const model::ManifestObject& object, const std::string& default_job_id,
                  const os::Path& folder, const StringMap& environment, Problems& problems);
};

}  // namespace helio::run
