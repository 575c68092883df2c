#include "plan/job.h"

#include "unit/plan/scene.h"

namespace helio::testing {
namespace {

using Answer = plan::JobReport::Answer;

class JobPlan : public ::testing::Test {
 protected:
  /// Plans, and stores the status as the operator would.
  Strings pass() {
    last = plan::plan_job(job, scene.inputs());
    if (last.status) value_at(job, {"status"}) = *last.status;
    return actions_of(last);
  }

  std::string status(std::string_view field) { return JsonView(job)["status"][field].text(); }
  /// The phase, and the reason if there is one.
  std::string phase() { return std::string(trim(status("jobDeploymentStatus") + " " + status("reason"))); }
  void edit(std::string_view patch) { job = with(job, patch); }

  /// An attempt on the ready cluster `c`, with its alias.
  void start_in(const std::string& phase, std::string_view spec = "{}") {
    edit(fmt::format("spec: {}", spec));
    edit("metadata: {finalizers: [ray.io/rayjob-finalizer]}");
    edit("status: {jobId: id, rayClusterName: c, startTime: '2030-01-01T00:00:00Z', jobDeploymentStatus: " +
         phase + "}");
    if (phase != "Initializing") edit("status: {dashboardURL: url}");
    scene.stored_cluster = stored_cluster(
        "{metadata: {ownerReferences: [{kind: RayJob, name: j, uid: j-uid, controller: true}]}, status: "
        "{state: ready}}");
    scene.add_pod("head", "headgroup");
    scene.add_companion("Service", "j-head-svc", {"RayJob", "j", "j-uid"}).selected_cluster = "c";
  }

  plan::Companion& add_submitter() { return scene.add_companion("Job", "j", {"RayJob", "j", "j-uid"}); }

  /// Answers the question that the planner asks, and plans with the answer.
  Strings ray_says(Answer answer, const std::string& ray_status = "", const std::string& session = "first") {
    scene.report.reset();
    pass();
    scene.report = {.query = must(last.questions.job),
                    .answer = answer,
                    .status = ray_status,
                    .session = session,
                    .end_time = scene.now};
    return pass();
  }

  Scene scene;
  Json job = stored_job();
  plan::Plan last;
};

TEST_F(JobPlan, RecordsItsNamesBeforeCreatingAnything) {
  EXPECT_THAT(
      pass(),
      ElementsAre(R"(patch {"metadata":{"resourceVersion":"7","finalizers":["ray.io/rayjob-finalizer"]}})"));
  edit("metadata: {finalizers: [ray.io/rayjob-finalizer]}");
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(phase(), "Initializing");
  EXPECT_THAT(status("jobId"), ::testing::MatchesRegex("j-[a-z0-9]{5}"));
  EXPECT_THAT(pass(), ElementsAre("create RayCluster " + status("rayClusterName")));
}

TEST_F(JobPlan, CreatesTheSubmitterOnlyForAReadyClusterAndRunsOnceItExists) {
  start_in("Initializing");
  const Json ready = must(scene.stored_cluster);
  scene.stored_cluster = with(ready, "status: {state: null}");
  EXPECT_THAT(pass(), IsEmpty());
  scene.stored_cluster = ready;
  EXPECT_THAT(ray_says(Answer::kError), IsEmpty());
  EXPECT_THAT(status("message"), HasSubstr("Waiting for the dashboard"));
  EXPECT_THAT(ray_says(Answer::kUnknownJob), ElementsAre("create Job j"));
  EXPECT_THAT(to_json_text(std::get<plan::Create>(last.actions.at(0).request).object),
              HasSubstr(R"({"name":"HELIO_RAY_SESSION","value":"first"})"));
  EXPECT_EQ(phase(), "Initializing");
  add_submitter();
  pass();
  EXPECT_EQ(phase(), "Running");
  EXPECT_EQ(status("dashboardURL"), "c-head-svc.ns.svc.cluster.local:8265");
}

TEST_F(JobPlan, DoesNotTakeAnEarlierJobsSubmitterForItsOwn) {
  start_in("Initializing");
  add_submitter().controller.uid = "earlier";
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(phase(), "Initializing");
  EXPECT_THAT(status("message"), HasSubstr("belongs to something else"));
}

TEST_F(JobPlan, CompletesWhenRayAndTheSubmitterHaveBothEnded) {
  start_in("Running");
  plan::Companion& submitter = add_submitter();
  ray_says(Answer::kFound, "SUCCEEDED");
  EXPECT_EQ(phase(), "Running");
  EXPECT_EQ(last.wake_at, scene.now + 300s);
  submitter.ended_at = scene.now;
  pass();
  EXPECT_EQ(phase(), "Complete");
  EXPECT_EQ(job.at_pointer("/status/succeeded"), 1);
}

TEST_F(JobPlan, KeepsRaysVerdictWhenTheSubmitterNeverEnds) {
  start_in("Running");
  add_submitter();
  ray_says(Answer::kFound, "SUCCEEDED");
  scene.now += 300s;
  pass();
  EXPECT_EQ(phase(), "Complete JobDeploymentStatusTransitionGracePeriodExceeded");
}

TEST_F(JobPlan, FailsWithAFailedSubmitter) {
  start_in("Running");
  plan::Companion& submitter = add_submitter();
  submitter.ended_at = scene.now;
  submitter.failure = "backoff limit";
  ray_says(Answer::kUnknownJob);
  EXPECT_EQ(phase(), "Failed SubmissionFailed");
}

TEST_F(JobPlan, DoesNotTrustAnAnswerFromBeforeTheSubmitterEnded) {
  start_in("Running");
  plan::Companion& submitter = add_submitter();
  ray_says(Answer::kUnknownJob);
  submitter.ended_at = scene.now;
  pass();
  EXPECT_EQ(phase(), "Running");
  ray_says(Answer::kUnknownJob);
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(JobPlan, InHttpModeRecordsTheSessionAndSubmitsOnlyToThatOne) {
  start_in("Running", "{submissionMode: HTTPMode}");
  EXPECT_THAT(ray_says(Answer::kUnknownJob),
              ElementsAre(HasSubstr(R"("heliostat.dev/submitted-to":"j-uid/c/first")")));
  edit("metadata: {annotations: {heliostat.dev/submitted-to: j-uid/c/first}}");
  EXPECT_THAT(ray_says(Answer::kUnknownJob), ElementsAre("submit id"));
  EXPECT_THAT(ray_says(Answer::kUnknownJob, "", "second"), IsEmpty());
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(JobPlan, FailsWhenRayForgetsAJobThatItHad) {
  start_in("Running", "{submissionMode: HTTPMode}");
  ray_says(Answer::kFound, "RUNNING");
  EXPECT_THAT(ray_says(Answer::kUnknownJob), IsEmpty());
  EXPECT_THAT(status("message"), HasSubstr("head was restarted"));
}

TEST_F(JobPlan, GivesUpOnADashboardOnlyAfterUnbrokenSilence) {
  start_in("Running", "{submissionMode: HTTPMode, backoffLimit: 3}");
  ray_says(Answer::kError);
  scene.now += 299s;
  ray_says(Answer::kFound, "RUNNING");
  scene.now += 2s;
  ray_says(Answer::kError);
  EXPECT_EQ(phase(), "Running");
  scene.now += 300s;
  pass();
  EXPECT_EQ(phase(), "Failed JobStatusCheckTimeoutExceeded");
}

TEST_F(JobPlan, RetriesOnlyAfterTheOldAttemptIsGone) {
  start_in("Running", "{backoffLimit: 1}");
  add_submitter().ended_at = scene.now;
  ray_says(Answer::kFound, "FAILED");
  EXPECT_EQ(phase(), "Retrying AppFailed");
  EXPECT_THAT(pass(), ElementsAre("delete j-uid", "delete c-uid"));
  scene.stored_cluster.reset();
  scene.companions.clear();
  pass();
  EXPECT_EQ(job.at("status"), yaml("{failed: 1, observedGeneration: 1, rayClusterStatus: {}}"));
}

TEST_F(JobPlan, EndsAtItsDeadlines) {
  start_in("Initializing", "{activeDeadlineSeconds: 60, preRunningDeadlineSeconds: 20}");
  pass();
  EXPECT_EQ(last.wake_at, scene.now + 20s);
  scene.now += 20s;
  pass();
  EXPECT_EQ(phase(), "Failed PreRunningDeadlineExceeded");

  edit("{spec: {backoffLimit: 5}, status: {jobDeploymentStatus: Running}}");
  scene.now += 40s;
  pass();
  EXPECT_EQ(phase(), "Failed DeadlineExceeded");
}

TEST_F(JobPlan, ShutsItsClusterDownAfterTheTtl) {
  start_in("Complete", "{shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 10}");
  edit("status: {endTime: '2030-01-01T00:00:00Z'}");
  EXPECT_THAT(pass(), IsEmpty());
  scene.now = must(last.wake_at);
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
  scene.settings.shutdown_deletes_job = true;
  EXPECT_THAT(pass(), ElementsAre("delete j-uid"));
}

TEST_F(JobPlan, NeverDeletesAClusterThatItDidNotMake) {
  start_in("Complete", "{shutdownAfterJobFinishes: true}");
  scene.stored_cluster = stored_cluster();
  EXPECT_THAT(pass(), IsEmpty());
}

TEST_F(JobPlan, SuspendsToTheEndAndThenResumes) {
  start_in("Running", "{suspend: true, shutdownAfterJobFinishes: true}");
  pass();
  EXPECT_EQ(phase(), "Suspending");
  edit("spec: {suspend: false}");
  EXPECT_THAT(pass(), ElementsAre("delete c-uid"));
  scene.stored_cluster.reset();
  for (const char* expected : {"Suspended", "", "Initializing"}) {
    pass();
    EXPECT_EQ(phase(), expected);
  }
}

TEST_F(JobPlan, InInteractiveModeWaitsForAnId) {
  start_in("Initializing", "{submissionMode: InteractiveMode}");
  pass();
  pass();
  EXPECT_EQ(phase(), "Waiting");
  edit("spec: {jobId: theirs}");
  pass();
  EXPECT_EQ(phase() + " " + status("jobId"), "Running theirs");
}

TEST_F(JobPlan, GoesOnFromWhereItWasOnceABadEditIsUndone) {
  start_in("Running", "{backoffLimit: -1}");
  pass();
  EXPECT_EQ(phase(), "ValidationFailed ValidationFailed");
  edit("spec: {backoffLimit: 0}");
  pass();
  EXPECT_EQ(phase() + " " + status("jobId"), "Running id");
}

TEST_F(JobPlan, StopsAnUnfinishedJobThatIsDeletedWithoutDependingOnIt) {
  start_in("Running");
  edit(
      "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z', finalizers: [theirs, ray.io/rayjob-finalizer]}");
  EXPECT_THAT(pass(), ElementsAre("stop id", HasSubstr(R"("finalizers":["theirs"])")));
  EXPECT_NE(last.actions.at(0).lane, last.actions.at(1).lane);
}

TEST_F(JobPlan, ConcludesNothingFromTheSubmitterWhileRayIsSilent) {
  start_in("Running");
  add_submitter().ended_at = scene.now;
  scene.now += 60s;
  ray_says(Answer::kError);
  EXPECT_EQ(phase(), "Running");
  ray_says(Answer::kFound, "SUCCEEDED");
  EXPECT_EQ(phase(), "Complete");
}

TEST_F(JobPlan, FailsIfRayRunsOnLongAfterTheSubmitterEnded) {
  start_in("Running");
  add_submitter().ended_at = scene.now;
  ray_says(Answer::kFound, "RUNNING");
  EXPECT_EQ(last.wake_at, scene.now + 30s);
  scene.now += 30s;
  pass();
  EXPECT_EQ(phase(), "Failed JobDeploymentStatusTransitionGracePeriodExceeded");
}

TEST_F(JobPlan, GivesUpOnASubmissionThatAlwaysErrs) {
  start_in("Running", "{submissionMode: HTTPMode}");
  edit("metadata: {annotations: {heliostat.dev/submitted-to: j-uid/c/first}}");
  for (int round = 0; round < 3; ++round, scene.now += 150s) {
    EXPECT_THAT(ray_says(Answer::kUnknownJob), ElementsAre("submit id"));
    ray_says(Answer::kError);
  }
  EXPECT_EQ(phase(), "Failed JobStatusCheckTimeoutExceeded");
}

TEST_F(JobPlan, ReachesTheDashboardThroughThePortThatTheUserGaveIt) {
  start_in("Initializing", "{submissionMode: HTTPMode}");
  scene.stored_cluster = with(must(scene.stored_cluster),
                              "spec: {headGroupSpec: {headService: {spec: {ports: [{name: dashboard, port: "
                              "80, targetPort: 8265}]}}}}");
  pass();
  EXPECT_EQ(status("dashboardURL"), "c-head-svc.ns.svc.cluster.local:80");
  pass();
  EXPECT_EQ(
      std::pair(must(last.questions.job).head.dashboard_port, must(last.questions.job).head.service_port),
      std::pair(8265L, 80L));
}

}  // namespace
}  // namespace helio::testing
