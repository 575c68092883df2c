#include "model/annotations.h"

#include <array>

namespace helio::annotation {
namespace {

constexpr auto kOptions = std::to_array<Option>({
    {kUpdateStrategy, "RayCluster", "None|RollingUpdate", "None",
     "Whether an edit replaces running workers."},
    {kMaxUnavailable, "RayCluster", "count or percentage", "1",
     "How many replicas of a group a rolling update may take away at once."},
    {kReplaceHead, "RayCluster", "false|true", "false", "Whether an edit replaces the running head."},
    {kDrainTimeout, "RayCluster", "time", "5m",
     "How long a worker that is replaced or removed may finish its work."},
    {kMaxDisrupted, "RayCluster", "count or percentage", "",
     "How many Pods evictions may take away at once. It is 1 for a service's cluster."},
    {kFallback, "RayCluster", "GROUP=NEXT,NEXT", "",
     "The groups in which replicas are made while they cannot be scheduled in their own."},
    {kFallbackAfter, "RayCluster", "time above 0", "5m",
     "How long a replica stays unschedulable before the next group is tried."},
    {kIdleTimeout, "RayCluster", "time above 0", "", "Ends the cluster once it has been idle for this long."},
    {kIdleAction, "RayCluster", "Suspend|Delete", "Suspend", "How an idle cluster is ended."},
    {kStartAt, "RayJob", "replicas|minReplicas", "replicas",
     "How many workers of each group must be ready before the job starts."},
    {kRetryDelay, "RayJob", "time", "5s", "The wait before the first retry. Each later wait doubles."},
    {kDisruptionRetries, "RayJob", "count", "0",
     "How many attempts that lose a Pod to an eviction do not count against `backoffLimit`."},
    {kSubmitWithin, "RayJob", "time above 0", "",
     "An `InteractiveMode` job fails if Ray does not have it this long after its creation."},
    {kReleaseGpus, "RayJob", "false|true", "false",
     "Removes the workers when the job ends, or the whole cluster if the head has GPUs too."},
    {kKeepOutputs, "RayJob", "time", "",
     "How long a node with the job's output files stays after the job. Fetching the files removes this "
     "option."},
    {kKeepOutputsOnGpus, "RayJob", "time", "15m", "A shorter limit for workers, and for a head with GPUs."},
    {kKeepLog, "RayJob", "false|true", "false",
     "Copies the log of a job that has no submitter to a Pod that outlives the cluster."},
    {kConcurrencyPolicy, "RayCronJob", "Allow|Forbid|Replace", "Allow",
     "What happens when a job is due while an earlier one has not ended."},
    {kHistoryLimit, "RayCronJob", "count", "", "How many successful jobs to keep, and how many failed ones."},
    {kStartDeadline, "RayCronJob", "time above 0", "", "Skips a job that could not start within this time."},
    {kUpgradeDeadline, "RayService", "time above 0", "",
     "Gives up or rolls back an upgrade that takes longer."},
    {kInitializingTimeout, "RayService", "time above 0", "",
     "Fails a new service that is not ready by then."},
    {kGpuModels, "Pod template", "list", "", "The GPU models that will do on Akash."},
    {kOwner, "Any object", "name", "", "Who answers for it in `helio top`, `helio usage` and the metrics."},
    {kLintIgnore, "Any object", "list", "", "The rules of `helio lint` to silence for this object."},
});

}  // namespace

std::span<const Option> options() { return kOptions; }

}  // namespace helio::annotation
