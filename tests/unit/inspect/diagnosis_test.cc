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

TEST(Diagnosis, BlamesANetworkPolicyOnlyIfItDeniesEgress) {
  const auto reason_under = [](std::string_view mode) {
    const Json job = stored_job(R"(status: {jobDeploymentStatus: Failed, reason: AppFailed,
        message: "botocore.exceptions.ConnectTimeoutError: Connect timeout on endpoint URL"})");
    const Json cluster = stored_cluster(fmt::format("spec: {{networkPolicy: {{mode: {}}}}}", mode));
    return inspect::diagnose({.object = job, .now = Time(), .cluster = cluster}).reason;
  };
  EXPECT_EQ(reason_under("DenyAll"), "EgressDenied");
  EXPECT_EQ(reason_under("DenyAllIngress"), "AppFailed");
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

TEST(Diagnosis, NamesTheWayOutOfEachCauseThatTheSchedulerGives) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1 node(s) were unschedulable", "kubectl uncordon"},
      {"1 node(s) had untolerated taint {node.kubernetes.io/not-ready: }", "Repair the nodes"},
      {"1 node(s) had untolerated taint {team: a}", "a toleration"},
      {"pod has unbound immediate PersistentVolumeClaims", "describe pvc"},
      {"2 Too many pods", "room for another Pod"}};
  for (const auto& [message, step] : cases) {
    const std::vector<Json> pods(
        1, head_with("{phase: Pending, conditions: [{type: PodScheduled, status: 'False', message: '" +
                     message + "'}]}"));
    EXPECT_THAT(said_of("{jobDeploymentStatus: Initializing}", pods),
                AllOf(HasSubstr(step), Not(HasSubstr("node selector"))));
  }
}

TEST(Diagnosis, DoesNotSendAnybodyToALogThatWentWithTheHead) {
  EXPECT_THAT(
      said_of(
          "{jobDeploymentStatus: Failed, reason: AppFailed, jobStatus: FAILED, message: The head is gone, "
          "rayJobInfo: {startTime: '2030-01-01T00:00:00Z'}}"),
      AllOf(StartsWith("HeadLost"), HasSubstr("Its log went with the head"), Not(HasSubstr("job logs"))));
}

TEST(Diagnosis, GivesAFailedJobsLastWordsAndNoEmptyHeading) {
  EXPECT_THAT(
      said_of(R"({jobDeploymentStatus: Failed, reason: AppFailed, message: "Job entrypoint command failed with
      exit code 3, last available logs (truncated to 20,000 chars):\nloading\nno such data\n"})"),
      HasSubstr("failed with exit code 3 ... no such data"));
}

TEST(Diagnosis, CallsNoJobCompleteBeforeItsStatusDoes) {
  EXPECT_THAT(said_of("{jobDeploymentStatus: Running, jobStatus: SUCCEEDED}"), StartsWith("Finishing"));
  EXPECT_THAT(said_of("{jobDeploymentStatus: Complete, jobStatus: STOPPED}"), StartsWith("Stopped"));
}

TEST(Diagnosis, TrustsNoLeaseThatAnOperatorHasOutlived) {
  const auto reason_if_written_at = [](const std::string& time) {
    const Json cluster = stored_cluster(
        "{metadata: {creationTimestamp: '2029-01-01T00:00:00Z'}, status: {lastUpdateTime: '" + time + "'}}");
    const std::vector<Json> leases(1, yaml("spec: {holderIdentity: old, renewTime: '2030-01-01T00:00:00Z'}"));
    return inspect::diagnose({.object = cluster,
                              .now = must(parse_time("2030-01-02T00:00:00Z")),
                              .cluster = cluster,
                              .operator_leases = leases})
        .reason;
  };
  EXPECT_EQ(reason_if_written_at("2029-12-31T00:00:00Z"), "NoOperator");
  EXPECT_EQ(reason_if_written_at("2030-01-01T12:00:00Z"), "PodsMissing");
}

}  // namespace
}  // namespace helio::testing
