#include "unit/plan/job_fixture.h"

namespace helio::testing {
namespace {

class SubmitterPlan : public JobPlan {
 protected:
  plan::ResourceView& start(std::string_view spec = "{}") {
    start_in("Running", spec);
    plan::ResourceView& submitter = add_submitter();
    submitter.intended_session = "first";
    submitter.created_at = scene.now;
    return submitter;
  }

  void add_pod_without_image() {
    scene.add_resource("Pod", "p", {"Job", "j", "j-uid-of-job"}).trouble =
        plan::Trouble{"ImagePullFailed", "cannot pull"};
  }

  /// The fixture gives the Job the RayJob's own UID.
  plan::ResourceView& start_stuck(std::string_view spec = "{}") {
    plan::ResourceView& submitter = start(spec);
    submitter.ref.uid = "j-uid-of-job";
    add_pod_without_image();
    return submitter;
  }

  Strings answer_with(Answer answer, const std::string& ray_status, const std::string& log = "") {
    pass();
    scene.report = {
        .query = must(last.questions.job), .answer = answer, .status = ray_status, .last_log = log};
    return pass();
  }
};

TEST_F(SubmitterPlan, ThatFailsOrEndsEarlyDecidesNothing) {
  for (const char* failure : {"", "BackoffLimitExceeded"}) {
    scene.resources.clear();
    scene.all_pods.clear();
    start().ending = {scene.now, failure};
    scene.now += 1h;
    ray_says(Answer::kFound, "RUNNING");
    EXPECT_EQ(phase(), "Running");
    EXPECT_THAT(status("message"), HasSubstr(failure));
  }
  ray_says(Answer::kFound, "SUCCEEDED");
  answer_with(Answer::kFound, "SUCCEEDED", "the result");
  EXPECT_EQ(phase(), "Complete");
  EXPECT_THAT(status("message"), HasSubstr("the result"));
}

TEST_F(SubmitterPlan, ThatIsStuckSaysWhyAndIsCaughtByTheDeadline) {
  start_stuck(
      "{preRunningDeadlineSeconds: 60, submitterPodTemplate: {spec: {containers: [{name: s, command: "
      "[c]}]}}}");
  EXPECT_THAT(ray_says(Answer::kUnknownJob), IsEmpty());
  EXPECT_EQ(status("message"), "Waiting for the submitter: Pod p: cannot pull");
  scene.now += 60s;
  pass();
  EXPECT_EQ(phase(), "Failed PreRunningDeadlineExceeded");
  EXPECT_THAT(pass(), Contains("delete j-uid-of-job"));
}

TEST_F(SubmitterPlan, IsNotLateIfRayHasTheJobByTheTimeThatAnybodyLooks) {
  start_stuck("{preRunningDeadlineSeconds: 60}");
  scene.now += 1h;
  ray_says(Answer::kFound, "RUNNING");
  EXPECT_EQ(phase(), "Running");
}

TEST_F(SubmitterPlan, ThatIsStuckHoldsAFinishedJobForSecondsOnly) {
  start_stuck();
  ray_says(Answer::kFound, "FAILED");
  EXPECT_EQ(phase(), "Running");
  scene.now += 10s;
  pass();
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(SubmitterPlan, WithoutAPodHasTheApiServerSayWhy) {
  start().ref.uid = "j-uid-of-job";
  scene.now += 5s;
  ray_says(Answer::kUnknownJob);
  EXPECT_TRUE(std::get<plan::Create>(last.actions.at(0).request).is_dry_run);
  scene.refusals = {{plan::Verb::kCreate, "SubmitterPod", "exceeded quota"}};
  pass();
  EXPECT_EQ(status("message"), "Waiting for the submitter: exceeded quota");
}

using EndedJob = SubmitterPlan;

TEST_F(EndedJob, IsStoppedInRayBeforeItsFinalizerGoes) {
  start_in("Failed", "{submissionMode: HTTPMode}");
  edit(
      "{metadata: {finalizers: [ray.io/rayjob-finalizer]}, status: {jobStatus: RUNNING, reason: "
      "DeadlineExceeded}}");
  EXPECT_THAT(answer_with(Answer::kFound, "RUNNING"), ElementsAre("stop id"));
  answer_with(Answer::kFound, "STOPPED");
  EXPECT_EQ(status("jobStatus") + " " + phase(), "STOPPED Failed DeadlineExceeded");
  EXPECT_THAT(pass(), ElementsAre(HasSubstr(R"("finalizers":[])")));
  EXPECT_EQ(last.questions.job, std::nullopt);
}

TEST_F(EndedJob, KeepsItsClusterForAnotherJobThatRunsOnIt) {
  start_in("Complete", "{shutdownAfterJobFinishes: true}");
  edit("status: {jobStatus: SUCCEEDED}");
  scene.unfinished_job = "other";
  EXPECT_THAT(pass(), IsEmpty());
  scene.unfinished_job.clear();
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(EndedJob, IsNotRetriedUnderAnotherJobThatRunsOnItsCluster) {
  start_in("Retrying");
  scene.unfinished_job = "other";
  EXPECT_THAT(pass(), IsEmpty());
  scene.unfinished_job.clear();
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
}

TEST_F(SubmitterPlan, WhoseSecondPodIsRefusedSaysWhy) {
  plan::ResourceView& submitter = start();
  submitter.ref.uid = "j-uid-of-job";
  submitter.has_started = plan::ResourceView::of(yaml("{kind: Job, status: {failed: 1}}")).has_started;
  scene.add_resource("Pod", "p", {"Job", "j", "j-uid-of-job"}).has_failed = true;
  scene.refusals = {{plan::Verb::kCreate, "SubmitterPod", "exceeded quota"}};
  scene.now += 5s;
  ray_says(Answer::kFound, "RUNNING");
  EXPECT_THAT(status("message"), HasSubstr("exceeded quota"));
}

TEST(SubmitterPod, ThatFailsBesideAProxyHasEndedForGood) {
  const Json pod = yaml(R"({kind: Pod, spec: {restartPolicy: Never, containers: [{name: s}, {name: proxy}]},
      status: {phase: Running, containerStatuses: [{name: s, state: {terminated: {exitCode: 1}}}]}})");
  EXPECT_EQ(must(plan::ResourceView::of(pod).ending).failure, "its container exited with code 1");
  EXPECT_EQ(plan::ResourceView::of(with(pod, "status: {phase: Failed}")).ending, std::nullopt);
}

}  // namespace
}  // namespace helio::testing
