#pragma once

#include "plan/job/pass.h"

namespace helio::plan {

/// The Initializing phase: makes the cluster, waits for it, and starts the submitter.
void initialize(JobPass& pass);

/// In SidecarMode, lets the first head that is ready submit, and fails the attempt if that one is lost.
void supervise_sidecar(JobPass& pass);

/// Sizes the batch scheduler's PodGroup to what the job needs now. Returns whether Pods may be created.
bool keep_pod_group(JobPass& pass);

}  // namespace helio::plan
