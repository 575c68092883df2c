#include "unit/plan/job_fixture.h"

namespace helio::testing {
namespace {

using JobFailure = JobPlan;

plan::Death preemption() { return {"w", "PreemptionByScheduler: for another", true}; }

TEST_F(JobFailure, SaysWhyItsClusterCannotStartAlsoAfterGivingUp) {
  start_in("Initializing", "{preRunningDeadlineSeconds: 20}");
  scene.stored_cluster =
      with(must(scene.stored_cluster),
           "status: {state: null, conditions: [{type: Ready, message: 'group g (Unschedulable): no GPUs'}]}");
  pass();
  EXPECT_EQ(status("message"), "Waiting for RayCluster c: group g (Unschedulable): no GPUs");
  scene.now += 20s;
  pass();
  EXPECT_EQ(phase(), "Failed PreRunningDeadlineExceeded");
  EXPECT_THAT(status("message"), HasSubstr("no GPUs"));
}

TEST_F(JobFailure, KeepsTheExitCodeTheEndOfTheLogAndTheDeaths) {
  start_in("Running", "{submissionMode: HTTPMode}");
  scene.add_pod("w", "g").death.edit() = {"w", "container ray ran out of memory"};
  pass_and_annotate();
  EXPECT_EQ(must(last.actions.at(0).event).reason, "PodDied");
  scene.all_pods.pop_back();
  scene.report = {.query = must(last.questions.job),
                  .answer = Answer::kFound,
                  .status = "FAILED",
                  .message = "It died",
                  .exit_code = 3,
                  .last_log = std::string(5000, '.') + "last words"};
  pass();
  for (const std::string& kept : {status("message"), last.events.at(0).message}) {
    EXPECT_THAT(kept, ::testing::StartsWith("It died (exit code 3)\n"));
    EXPECT_THAT(kept, ::testing::EndsWith("last words\nPod w died: container ray ran out of memory"));
  }
  EXPECT_LE(last.events.at(0).message.size(), 1024);
}

TEST_F(JobFailure, FetchesTheLogOnceWhenTimeIsUp) {
  start_in("Running", "{submissionMode: HTTPMode, activeDeadlineSeconds: 5}");
  ray_says(Answer::kFound, "RUNNING");
  scene.now += 5s;
  pass();
  EXPECT_EQ(phase(), "Running");
  scene.report = {.query = must(last.questions.job), .answer = Answer::kFound, .last_log = "epoch 7"};
  pass();
  EXPECT_EQ(phase(), "Failed DeadlineExceeded");
  EXPECT_THAT(status("message"), HasSubstr("epoch 7"));
}

TEST_F(JobFailure, IsNoneIfTheJobEndedInTimeWhileTheOperatorWasAway) {
  start_in("Running", "{submissionMode: HTTPMode, activeDeadlineSeconds: 5}");
  ray_says(Answer::kFound, "RUNNING");
  const Time end = scene.now + 4s;
  scene.now += 1h;
  pass();
  scene.report = {
      .query = must(last.questions.job), .answer = Answer::kFound, .status = "SUCCEEDED", .end_time = end};
  pass();
  pass();
  EXPECT_EQ(phase(), "Complete");
}

TEST_F(JobFailure, KeepsRaysLastWordsThoughAWriteIsRefused) {
  start_in("Running");
  add_submitter();
  edit("status: {jobStatus: FAILED, message: exit code 3, rayJobInfo: {endTime: '2030-01-01T00:00:00Z'}}");
  scene.refusals = {{plan::Verb::kUpdate, "PodGroup", "no"}};
  pass();
  EXPECT_EQ(status("message"), "exit code 3");
}

TEST_F(JobFailure, DoesNotWaitForANewHeadUnlessThatCanKnowTheJob) {
  start_in("Running", "{submissionMode: HTTPMode}");
  ray_says(Answer::kFound, "RUNNING");
  scene.all_pods.clear();
  const Json plain = must(scene.stored_cluster);
  scene.stored_cluster = with(plain, "spec: {gcsFaultToleranceOptions: {redisAddress: r}}");
  pass();
  EXPECT_EQ(phase(), "Running");
  scene.stored_cluster = plain;
  pass();
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(JobFailure, CountsADisruptionUnlessToldNotTo) {
  start_in("Running", "{submissionMode: HTTPMode}");
  scene.deaths = {preemption()};
  ray_says(Answer::kFound, "FAILED");
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(JobFailure, ForgivesOnlyAsManyDisruptionsAsItIsTold) {
  edit("metadata: {annotations: {heliostat.dev/disruption-retries: '1'}}");
  start_in("Running", "{submissionMode: HTTPMode}");
  scene.deaths = {preemption()};
  ray_says(Answer::kFound, "FAILED");
  EXPECT_EQ(phase(), "Retrying Disrupted");
  EXPECT_FALSE(JsonView(job)["status"]["failed"].exists());
  remove_attempt();
  scene.now += 1h;
  for (const char* expected : {"Retrying Disrupted", ""}) {
    pass_and_annotate();
    EXPECT_EQ(phase(), expected);
  }
  start_in("Running", "{}");
  ray_says(Answer::kFound, "FAILED");
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(JobFailure, DoesNotForgiveItsOwnFaults) {
  edit("metadata: {annotations: {heliostat.dev/disruption-retries: '9'}}");
  start_in("Running", "{submissionMode: HTTPMode}");
  scene.deaths = {{"w", "container ray ran out of memory"}};
  ray_says(Answer::kFound, "FAILED");
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(JobFailure, WaitsTwiceAsLongBeforeEachRetry) {
  start_in("Retrying", "{backoffLimit: 99}");
  remove_attempt();
  for (const auto& [failed, delay] : {std::pair(1, 5s), std::pair(3, 20s), std::pair(90, 300s)}) {
    edit(fmt::format("status: {{failed: {}, endTime: '{}'}}", failed, format_time(scene.now)));
    pass();
    EXPECT_EQ(last.wake_at, scene.now + delay);
  }
  edit("spec: {suspend: true}");
  pass();
  EXPECT_EQ(phase(), "");
}

std::optional<plan::Death> death_with(std::string_view patch) {
  const auto pod = plan::PodView::of(
      with(yaml("{metadata: {name: p}, spec: {nodeName: n1, containers: [{name: ray}]}}"), patch));
  return pod.death ? std::optional(*pod.death) : std::nullopt;
}

TEST(Deaths, TellDisruptionsFromThePodsOwnFaults) {
  const std::string killed =
      "containerStatuses: [{name: ray, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]";
  const std::vector<std::tuple<std::string, std::string, bool>> cases = {
      {"conditions: [{type: DisruptionTarget, status: 'True', reason: EvictionByEvictionAPI}]", "Eviction",
       true},
      {"conditions: [{type: Ready, status: 'False'}, {type: ContainersReady, status: 'True'}]", "node n1",
       true},
      {"reason: Evicted, message: its emptyDir is too full", "too full", false},
      {killed, "out of memory", false}};
  for (const auto& [status, cause, is_disruption] : cases) {
    const plan::Death death = must(death_with("status: {" + status + "}"));
    EXPECT_THAT(death.cause, HasSubstr(cause));
    EXPECT_EQ(death.is_disruption, is_disruption) << cause;
  }
  EXPECT_EQ(
      death_with(
          "status: {conditions: [{type: Ready, status: 'True'}, {type: ContainersReady, status: 'True'}]}"),
      std::nullopt);
  EXPECT_EQ(death_with("{metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}, status: {" + killed + "}}"),
            std::nullopt);
}

}  // namespace
}  // namespace helio::testing
