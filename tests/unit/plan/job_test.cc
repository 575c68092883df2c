#include "unit/plan/job_fixture.h"

namespace helio::testing {
namespace {

TEST_F(JobPlan, RecordsItsNamesBeforeCreatingAnything) {
  EXPECT_THAT(
      pass(),
      ElementsAre(::testing::StartsWith(
          R"(patch {"metadata":{"resourceVersion":"7","finalizers":["ray.io/rayjob-finalizer"],)"
          R"("annotations":{"heliostat.dev/entrypoint":"python main.py","heliostat.dev/work-hash":)")));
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
  plan::ResourceView& submitter = add_submitter();
  ray_says(Answer::kFound, "SUCCEEDED");
  EXPECT_EQ(phase(), "Running");
  EXPECT_EQ(last.wake_at, scene.now + 300s);
  submitter.ending = {scene.now};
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
  plan::ResourceView& submitter = add_submitter();
  submitter.ending = {scene.now, "backoff limit"};
  ray_says(Answer::kUnknownJob);
  EXPECT_EQ(phase(), "Failed SubmissionFailed");
}

TEST_F(JobPlan, DoesNotTrustAnAnswerFromBeforeTheSubmitterEnded) {
  start_in("Running");
  plan::ResourceView& submitter = add_submitter();
  ray_says(Answer::kUnknownJob);
  submitter.ending = {scene.now};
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
  EXPECT_EQ(status("jobStatus"), "FAILED");
  EXPECT_EQ(job.at_pointer("/status/failed"), 1);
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
  add_submitter().ending = {scene.now};
  ray_says(Answer::kFound, "FAILED");
  EXPECT_EQ(phase(), "Retrying AppFailed");
  EXPECT_THAT(pass(), ElementsAre("delete j-uid", "delete c-uid"));
  scene.stored_cluster.reset();
  scene.resources.clear();
  scene.now += 1h;
  scene.all_pods.front().deleting = true;
  scene.all_pods.front().gone_by = scene.now;
  pass();
  EXPECT_EQ(phase(), "Retrying AppFailed");
  scene.now = must(last.wake_at);
  pass();
  EXPECT_THAT(status("message"), HasSubstr("Pod head, which is past its grace period"));
  scene.all_pods.clear();
  pass();
  EXPECT_EQ(JsonView(job)["status"]["conditions"][0]["type"].text(), "Reconciling");
  EXPECT_EQ(with(job.at("status"), "conditions: null"),
            yaml("{failed: 1, observedGeneration: 1, rayClusterStatus: {}}"));
}

TEST_F(JobPlan, IsNotSuspendedWhileAPodOfItsClusterMayExistUnseen) {
  start_in("Suspending", "{suspend: true, shutdownAfterJobFinishes: true}");
  scene.stored_cluster.reset();
  scene.all_pods.clear();
  scene.pods_are_in_doubt = true;
  pass();
  EXPECT_EQ(phase(), "Suspending");
  scene.pods_are_in_doubt = false;
  pass();
  EXPECT_EQ(phase(), "Suspended");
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
  remove_attempt();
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
  EXPECT_THAT(pass(), ElementsAre("stop id"));
  EXPECT_THAT(ray_says(Answer::kError), ElementsAre(HasSubstr(R"("finalizers":["theirs"])")));
  EXPECT_EQ(must(last.actions.at(0).event).reason, "FailedToStopRayJob");
}

TEST_F(JobPlan, ConcludesNothingFromTheSubmitterWhileRayIsSilent) {
  start_in("Running");
  add_submitter().ending = {scene.now};
  scene.now += 60s;
  ray_says(Answer::kError);
  EXPECT_EQ(phase(), "Running");
  ray_says(Answer::kFound, "SUCCEEDED");
  EXPECT_EQ(phase(), "Complete");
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

TEST_F(JobPlan, RepeatsAFailedSubmissionAfterAPauseAndARefusedOneNever) {
  using Result = plan::WriteOutcome::Result;
  start_in("Running", "{submissionMode: HTTPMode}");
  edit("metadata: {annotations: {heliostat.dev/submitted-to: j-uid/c/first}}");
  ray_says(Answer::kUnknownJob);
  plan::JobReport& report = scene.report.emplace(must(scene.report));
  report.write = {Result::kFailed, "timed out", scene.now};
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(status("message"), "Waiting for the dashboard: timed out");
  scene.now = must(last.wake_at);
  EXPECT_THAT(pass(), ElementsAre("submit id"));
  report.write = {Result::kRefused, "bad runtime_env", scene.now};
  EXPECT_THAT(pass(), IsEmpty());
  EXPECT_EQ(phase() + ": " + status("message"),
            "Failed SubmissionFailed: Ray refused the job: bad runtime_env");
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

TEST_F(JobPlan, CompletesAsSoonAsItsSubmitterHasSucceededWhateverAnInjectedProxyDoes) {
  start_in("Running");
  edit("status: {jobStatus: SUCCEEDED, rayJobInfo: {endTime: '2030-01-01T00:00:00Z'}}");
  scene.add_resource("Job", "j", {"RayJob", "j", "j-uid"});
  const auto add_pod = [&](std::string_view owner, std::string_view states) {
    scene.resources.push_back(plan::ResourceView::of(yaml(fmt::format(
        "{{kind: Pod, metadata: {{ownerReferences: [{{controller: true, uid: {}}}]}}, "
        "spec: {{containers: [{{name: proxy}}, {{name: s, env: [{{name: RAY_JOB_SUBMISSION_ID}}]}}]}}, "
        "status: {{containerStatuses: [{}]}}}}",
        owner, states))));
    pass();
    return phase();
  };
  const std::string succeeded =
      "{name: proxy, state: {running: {}}}, {name: s, state: {terminated: {exitCode: 0}}}";
  EXPECT_EQ(add_pod("j-uid", ""), "Running");
  EXPECT_EQ(add_pod("j-uid", "{name: s, state: {terminated: {exitCode: 1}}}"), "Running");
  EXPECT_EQ(
      add_pod("j-uid", "{name: proxy, state: {terminated: {exitCode: 0}}}, {name: s, state: {running: {}}}"),
      "Running");
  EXPECT_EQ(add_pod("an-earlier-attempts", succeeded), "Running");
  EXPECT_EQ(add_pod("j-uid", succeeded), "Complete");
}

TEST_F(JobPlan, FailsOnlyOnceItsSubmittersJobHasItsVerdict) {
  start_in("Running");
  edit("status: {jobStatus: FAILED, rayJobInfo: {endTime: '2030-01-01T00:00:00Z'}}");
  plan::ResourceView& submitter = scene.add_resource("Job", "j", {"RayJob", "j", "j-uid"});
  scene.resources.push_back(plan::ResourceView::of(
      yaml("{kind: Pod, metadata: {ownerReferences: [{controller: true, uid: j-uid}]}, "
           "status: {containerStatuses: [{state: {terminated: {exitCode: 0, finishedAt: "
           "'2030-01-01T00:00:00Z'}}}]}}")));
  pass();
  EXPECT_EQ(phase(), "Running");

  submitter.ending = {scene.now};
  pass();
  EXPECT_EQ(phase(), "Failed AppFailed");
}

TEST_F(JobPlan, WithoutAnEntrypointIsWarnedOf) {
  edit("{metadata: {finalizers: [ray.io/rayjob-finalizer]}, spec: {entrypoint: null}}");
  pass();
  EXPECT_EQ(phase(), "Initializing");
  EXPECT_THAT(last.events.at(0).message, HasSubstr("spec.entrypoint: is required"));
}

TEST_F(JobPlan, GetsAheadOfItsSubmitterOnlyWithTheSameRequestToTheSameSession) {
  start_in("Running");
  add_submitter().intended_session = "first";
  const Json plain = job;
  const std::map<std::string, bool> cases = {
      {"{}", true},
      {"runtimeEnvYAML: '{working_dir: \"s3://b/code.zip\", pip: [numpy]}'", true},
      {"runtimeEnvYAML: 'working_dir: /code'", false},
      {"runtimeEnvYAML: 'py_modules: [lib]'", false},
      {"runtimeEnvYAML: 'pip: requirements.txt'", false},
      {"runtimeEnvYAML: 'uv: {packages: requirements.txt}'", false},
      {"submitterPodTemplate: {spec: {containers: [{name: s, image: ray}]}}", true},
      {"submitterPodTemplate: {spec: {containers: [{name: s, command: [own]}]}}", false}};
  for (const auto& [spec, submits] : cases) {
    job = with(plain, spec == "{}" ? spec : "spec: {" + spec + "}");
    EXPECT_EQ(ray_says(Answer::kUnknownJob), submits ? Strings{"submit id"} : Strings()) << spec;
    EXPECT_EQ(phase(), "Running") << spec;
  }
  job = plain;
  EXPECT_THAT(ray_says(Answer::kUnknownJob, "", "second"), IsEmpty());
}

}  // namespace
}  // namespace helio::testing
