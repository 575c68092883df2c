#include "inspect/diagnosis.h"

#include "support/check.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

Json head_with(std::string_view status) {
  return with(yaml("metadata: {name: h, namespace: ns, labels: {ray.io/node-type: head}}"),
              fmt::format("status: {}", status));
}

std::string said_of(std::string_view job_status, const std::vector<Json>& pods = {}) {
  const inspect::Diagnosis found =
      inspect::diagnose({.object = stored_job(fmt::format("status: {}", job_status)),
                         .now = Time(),
                         .cluster = stored_cluster(),
                         .pods = pods});
  return fmt::format("{}: {} {}", found.reason, found.cause, found.next_step);
}

TEST(Diagnosis, TellsGpuMemoryFromTheContainers) {
  EXPECT_THAT(said_of("{jobDeploymentStatus: Failed, reason: AppFailed, message: 'torch.OutOfMemoryError: "
                      "CUDA out of memory'}"),
              HasSubstr("smaller batches"));
  EXPECT_THAT(said_of("{jobDeploymentStatus: Failed, reason: AppFailed, message: "
                      "'ray.exceptions.OutOfMemoryError: killed'}"),
              HasSubstr("Raise the memory limit"));
}

TEST(Diagnosis, LooksBehindAFailureThatWasNotTheJobsOwn) {
  const std::vector<Json> pods(1, head_with(R"({phase: Running, containerStatuses: [{name: ray,
      state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]})"));
  EXPECT_THAT(said_of("{jobDeploymentStatus: Failed, reason: SubmissionFailed}", pods),
              StartsWith("OutOfMemory: The job failed (SubmissionFailed)"));
  EXPECT_THAT(said_of("{jobDeploymentStatus: Failed, reason: AppFailed}", pods), StartsWith("AppFailed"));
}

TEST(Diagnosis, SuggestsATolerationWhenTheGpusAreBehindATaint) {
  const std::vector<Json> pods(
      1,
      head_with(R"({phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable,
      message: '1 node(s) had untolerated taint {nvidia.com/gpu: present}, 3 Insufficient nvidia.com/gpu.'}]})"));
  EXPECT_THAT(said_of("{jobDeploymentStatus: Initializing}", pods),
              HasSubstr("a toleration for the taint nvidia.com/gpu"));
}

}  // namespace
}  // namespace helio::testing
