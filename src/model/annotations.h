#pragma once

#include <span>
#include <string_view>

/// Every annotation under heliostat.dev/. They are annotations and not fields, so that a manifest stays valid
/// under KubeRay's CRDs.
namespace helio::annotation {

inline constexpr std::string_view kPrefix = "heliostat.dev/";

// Options, which users set. `options()` describes them.
inline constexpr const char* kUpdateStrategy = "heliostat.dev/update-strategy";
inline constexpr const char* kMaxUnavailable = "heliostat.dev/max-unavailable";
inline constexpr const char* kReplaceHead = "heliostat.dev/replace-head";
inline constexpr const char* kDrainTimeout = "heliostat.dev/drain-timeout";
inline constexpr const char* kMaxDisrupted = "heliostat.dev/max-disrupted";
inline constexpr const char* kFallback = "heliostat.dev/fallback";
inline constexpr const char* kFallbackAfter = "heliostat.dev/fallback-after";
inline constexpr const char* kIdleTimeout = "heliostat.dev/idle-timeout";
inline constexpr const char* kIdleAction = "heliostat.dev/idle-action";
inline constexpr const char* kStartAt = "heliostat.dev/start-at";
inline constexpr const char* kRetryDelay = "heliostat.dev/retry-delay";
inline constexpr const char* kDisruptionRetries = "heliostat.dev/disruption-retries";
inline constexpr const char* kSubmitWithin = "heliostat.dev/submit-within";
inline constexpr const char* kReleaseGpus = "heliostat.dev/release-gpus";
inline constexpr const char* kKeepOutputs = "heliostat.dev/keep-outputs";
inline constexpr const char* kKeepOutputsOnGpus = "heliostat.dev/keep-outputs-on-gpus";
inline constexpr const char* kKeepLog = "heliostat.dev/keep-log";
inline constexpr const char* kConcurrencyPolicy = "heliostat.dev/concurrency-policy";
inline constexpr const char* kHistoryLimit = "heliostat.dev/history-limit";
inline constexpr const char* kStartDeadline = "heliostat.dev/start-deadline";
inline constexpr const char* kUpgradeDeadline = "heliostat.dev/upgrade-deadline";
inline constexpr const char* kInitializingTimeout = "ray.io/initializing-timeout";
inline constexpr const char* kGpuModels = "heliostat.dev/akash-gpu-models";
inline constexpr const char* kOwner = "heliostat.dev/owner";
inline constexpr const char* kLintIgnore = "heliostat.dev/lint-ignore";

struct Option {
  std::string_view key;
  std::string_view taken_by;  ///< The kind that takes it, or a description such as "Pod template".
  /// "time", "time above 0", "count", choices as in "Suspend|Delete", or a description for people.
  std::string_view type;
  std::string_view fallback;  ///< The value that applies when it is absent. Empty if none does.
  std::string_view meaning;
};

/// Parsing takes its types and defaults from this table, and docs/annotations.md is written from it.
std::span<const Option> options();

// Requests, which the command line makes of the operator:
/// On a job, a schedule or a service: the prefix of the Secrets that hold its code; see model/stored_code.h.
inline constexpr const char* kStoredCode = "heliostat.dev/stored-code";
/// On a RayJob: the cluster that an earlier run of the same name has left for it.
inline constexpr const char* kKeptCluster = "heliostat.dev/kept-cluster";
/// On that cluster: the name of the RayJob that may claim it.
inline constexpr const char* kKeptFor = "heliostat.dev/kept-for";
/// On a RayJob: the login name of whoever started it, so that a colleague's run of the same name is not taken
/// by mistake.
inline constexpr const char* kStartedBy = "cli.heliostat.dev/started-by";
/// On a RayJob that `helio run` has made for a retry: the UID of the one for the first attempt.
inline constexpr const char* kRetryOf = "cli.heliostat.dev/retry-of";
/// On an `InteractiveMode` RayJob, whose spec cannot have one: the `backoffLimit` that the command applies.
inline constexpr const char* kBackoffLimit = "cli.heliostat.dev/backoff-limit";

// Records, which the operator keeps. On any object that it creates:
/// The keys that came from the user's spec, such as "annotations/team". This distinguishes a key that the
/// user has removed from one that a controller added.
inline constexpr const char* kManagedKeys = "heliostat.dev/managed-keys";

// On an object that a user has made:
/// Its namespace's defaults as they were when it was first seen, as JSON; see model/defaults.h.
inline constexpr const char* kDefaults = "heliostat.dev/defaults";

// On a Pod:
/// The hash of the template that the Pod was made from.
inline constexpr const char* kTemplateHash = "heliostat.dev/template-hash";
/// The Pod has been given its TPU identity.
inline constexpr const char* kTpuIdentity = "heliostat.dev/tpu-identity";
/// The worker is being drained, and is deleted at this time at the latest.
inline constexpr const char* kDrainUntil = "heliostat.dev/drain-until";
/// What has announced the end of the Pod's node, such as a taint.
inline constexpr const char* kNotice = "heliostat.dev/notice";
/// The worker is being drained because its group has shrunk, so it no longer counts as a replica.
inline constexpr const char* kSurplus = "heliostat.dev/surplus";
/// Like "h100=a100": the worker counts as a replica of h100, and was made from the template of a100.
inline constexpr const char* kStandsIn = "heliostat.dev/stands-in";
/// Serve's proxy has closed its clients' connections. "pod" for this Pod, "cluster" for all of its cluster.
inline constexpr const char* kConnectionsClosed = "heliostat.dev/connections-closed";
/// The hash of the Serve configuration that this head has accepted.
inline constexpr const char* kServeConfigHash = "heliostat.dev/serve-config-hash";
/// The RayJob has recorded this head as its own, so the submitting sidecar may start.
inline constexpr const char* kMaySubmit = "heliostat.dev/may-submit";

// On a RayJob:
/// The start of the entrypoint that was submitted, since the spec may be edited later.
inline constexpr const char* kRanEntrypoint = "heliostat.dev/entrypoint";
/// `RayJob::work_hash` at the time of submission.
inline constexpr const char* kRanWorkHash = "heliostat.dev/work-hash";
/// The attempt, and the Ray session or head Pod that it is submitted to.
inline constexpr const char* kSubmittedTo = "heliostat.dev/submitted-to";
/// The Pods that died in this attempt, and how many disrupted attempts did not count against `backoffLimit`.
inline constexpr const char* kLosses = "heliostat.dev/losses";

// On a RayCluster:
/// The name of the token Secret, if an unrelated Secret already has the cluster's name.
inline constexpr const char* kTokenSecret = "heliostat.dev/token-secret";
/// The indices of each group's TPU slices, if they are not numbered from 0 without a gap.
inline constexpr const char* kSliceIndices = "heliostat.dev/slice-indices";
/// The `replicas` of each autoscaled group in the manifest that was last applied, and that generation, as
/// JSON.
inline constexpr const char* kAppliedReplicas = "heliostat.dev/applied-replicas";
/// The hash of the pool's template that this spare was made from.
inline constexpr const char* kPoolTemplate = "heliostat.dev/pool-template";
/// The pool that a job has claimed this cluster from.
inline constexpr const char* kClaimedFrom = "heliostat.dev/claimed-from";
/// The cluster was suspended by its idle timeout, and not by a user or a queue, so a new job wakes it.
inline constexpr const char* kSuspendedWhenIdle = "heliostat.dev/suspended-when-idle";

// On a worker of a group with `labelRefs`:
/// The Ray labels that come from its Kubernetes node, as JSON. The Pod waits for this before it starts Ray.
inline constexpr const char* kNodeLabels = "heliostat.dev/node-labels";

// On a RayService's RayCluster:
/// Where Serve's proxies listen; see `model::ServeProxy`.
inline constexpr const char* kServeProxy = "heliostat.dev/serve-proxy";
/// Each group's counts as the service last set them, to tell its edits from the autoscaler's.
inline constexpr const char* kGivenCounts = "heliostat.dev/given-counts";
/// The cluster's Serve configuration, which the spec no longer has once an upgrade begins.
inline constexpr const char* kServeConfig = "heliostat.dev/serve-config";
/// The applications that were still deploying when requests began to move away, as a JSON array.
inline constexpr const char* kUnfinishedApplications = "heliostat.dev/unfinished-applications";
/// The cluster is suspended by the service's `rayClusterConfig.suspend`, and not by a user or a queue.
inline constexpr const char* kSuspendedByService = "heliostat.dev/suspended-by-service";
/// When the cluster stopped being the active or the pending one.
inline constexpr const char* kRetiredAt = "heliostat.dev/retired-at";

}  // namespace helio::annotation
